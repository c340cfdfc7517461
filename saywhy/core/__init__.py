"""The core logic, which judges the commits that it is given and does no I/O."""
