"""Text for people: Markdown, escaping for a terminal, and progress."""
