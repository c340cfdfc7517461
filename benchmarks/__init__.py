"""Measurements of saywhy. `python -m benchmarks` runs those of speed; docs/benchmarks.md has the method."""
