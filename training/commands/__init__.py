"""The `train` and `evaluate` subcommands."""
