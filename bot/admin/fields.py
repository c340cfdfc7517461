"""Read the fields of a request's address or form."""

from urllib.parse import urlencode

from flask import abort, request

from saywhy.store.database import storable

_LARGEST_NUMBER = 2**63 - 1


def text_field(name: str) -> str:
    """Return the field as text that the database can take. A missing field is empty."""
    return storable(request.values.get(name, "")).strip()


def number_field(name: str) -> int | None:
    if not text_field(name):
        return None
    number = request.values.get(name, -1, int)
    return number if 0 <= number <= _LARGEST_NUMBER else abort(400, f"The field {name} must be a whole number.")


def page_number() -> int:
    return number_field("page") or 1


def this_address(**changes: object) -> str:
    """Return the address of this page with some fields changed. A field that is None is left out."""
    fields = {name: value for name, value in {**request.args, **changes}.items() if value not in (None, "")}
    return f"{request.path}?{urlencode(fields)}".rstrip("?")
