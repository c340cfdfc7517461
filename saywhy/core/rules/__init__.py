"""The rules. Each is a small function with a stable id that returns findings as data."""
