"""The Celery side: fetch facts from GitHub, ask for a verdict, publish it."""
