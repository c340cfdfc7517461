"""The `saywhy` command, and the subcommands that need no server."""
