"""The steps that the handlers share."""
