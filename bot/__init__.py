"""The web side: webhook receiver, set-up flow and admin pages."""
