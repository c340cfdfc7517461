"""The subcommands that run a worker or manage its models."""
