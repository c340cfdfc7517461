"""Types of command-line arguments that many commands share."""

import argparse
from collections.abc import Callable


def whole_number(least: int = 0, most: int | None = None) -> Callable[[str], int]:
    """Return the type of an integer option, which also reads `10,000` and `10_000`."""

    def parse(text: str) -> int:
        digits = text.replace(",", "").replace("_", "")
        if digits.isdecimal() and least <= (number := int(digits)) and (most is None or number <= most):
            return number
        wanted = f"of {least} or more" if most is None else f"from {least} to {most:,}"
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number {wanted}")

    return parse


positive = whole_number(1)
