from tests.support.retraining import database, label_file, settings  # noqa: F401
