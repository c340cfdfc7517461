"""Collect, label, split and filter commit messages. Nothing here needs TensorFlow."""
