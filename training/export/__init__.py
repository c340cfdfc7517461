"""From a trained network to a bundle: its graph, calibration and thresholds."""
