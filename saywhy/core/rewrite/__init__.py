"""Suggest a better message from what the author and the diff already say. Nothing here invents a reason."""
