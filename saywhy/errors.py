"""The one error that is shown to people as it stands."""


class SaywhyError(Exception):
    """A problem that the user can mend. Its text names the cause and, where there is one, the next step."""
