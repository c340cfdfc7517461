"""Errors whose text is shown to users as it is."""

import sys

# A plain `pip` often belongs to a different environment from the one that saywhy runs in.
TRAIN_EXTRA = f"the `train` extra (run `{sys.executable} -m pip install -e '.[train]'` in a checkout of saywhy)"


class SaywhyError(Exception):
    """A problem that the user can fix. Its text names the cause and, where there is one, the next step."""


class ConfigError(SaywhyError):
    """A config file is not valid. The text is the report."""
