"""The config of a repository: its schema, and how a file is parsed."""
