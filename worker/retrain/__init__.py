"""Retraining as the service runs it. The learning itself is `training.retraining`, in a subprocess."""
