"""Teach the active model a team's corrections, in a subprocess that follows `saywhy.service.retraining`."""
