"""Run retrains for the service. The training itself is in `training.retraining`, which runs as a subprocess."""
