"""Benchmarks of saywhy. `python -m benchmarks` runs the timings, and docs/benchmarks.md describes the method."""
