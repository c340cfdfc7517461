"""The admin pages: rendered on the server, behind the admin token."""
