"""What the tests share: the stand-in for GitHub, real services, and sample data."""

from pathlib import Path

ROOT = Path(__file__).parents[2]
"""The top of the checkout."""
