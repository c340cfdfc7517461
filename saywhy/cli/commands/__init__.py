"""One module for each subcommand that needs no server."""
