"""The text of checks, reviews, statuses and replies. These modules decide and fetch nothing."""
