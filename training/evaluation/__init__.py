"""How good a model is: figures with intervals, plots, its worst mistakes, and the degradation test."""
