"""The GitHub Action: it reads the event, and writes annotations and a summary."""
