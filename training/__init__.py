"""Corpus building, model fitting, evaluation and export."""
