"""Teach the active model a team's corrections. The service runs this as a subprocess; see `saywhy.retraining`."""
