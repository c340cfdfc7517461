"""Export a trained network as a bundle, with its graph, calibration and thresholds."""
