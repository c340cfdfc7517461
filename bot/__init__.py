"""The web server: the webhook receiver, the set-up flow and the admin pages."""
