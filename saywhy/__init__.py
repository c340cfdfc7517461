"""Check whether commit messages say what changed and why."""
