"""The Celery worker, which reads from GitHub, asks the judge for verdicts and publishes them."""
