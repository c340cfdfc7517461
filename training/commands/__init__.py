"""The `corpus`, `train` and `evaluate` subcommands."""
