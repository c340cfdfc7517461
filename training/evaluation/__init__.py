"""Evaluate a model: metrics with intervals, plots, its worst mistakes, and the degradation test."""
