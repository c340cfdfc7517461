"""The width of text in a terminal."""


def columns(text: str) -> int:
    """Return the number of columns that the text takes up. A Chinese character takes two."""
    if text.isascii():
        return len(text)
    from wcwidth import wcswidth

    width = wcswidth(text)
    return width if width >= 0 else len(text)
