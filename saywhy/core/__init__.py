"""The pure core: it judges commits that it is handed, and does no I/O."""
