from tests.bot.admin.conftest import database  # noqa: F401
