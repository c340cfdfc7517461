"""Break a real deployment on loopback in every way that we can think of, and see that no check is lost.

python -m tests.faults
"""
