"""The admin pages, which are rendered on the server and need the admin token."""
