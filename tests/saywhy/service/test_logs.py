import json
import logging

import pytest
from sqlalchemy.exc import OperationalError

from saywhy.service.logs import JsonFormatter, log_fields


def logged(message, error=None):
    record = logging.makeLogRecord({"msg": message, "exc_info": error and (type(error), error, None)})
    line = JsonFormatter().format(record)
    assert line.isprintable()
    return json.loads(line)


def test_a_line_is_one_json_object_with_the_fields_in_force():
    with log_fields(delivery="guid"), log_fields(job="pull_request:1:2"):
        line = logged("two\nlines \x1b[31m")
    assert (line["message"], line["delivery"], line["job"]) == ("two\nlines \x1b[31m", "guid", "pull_request:1:2")
    assert "delivery" not in logged("afterwards")


@pytest.mark.parametrize(
    "text",
    [
        "redis://:hunter2@cache:6379/0",
        "postgresql://saywhy:p@hunter2@db/saywhy",
        "/setup/finish?code=hunter2&state=hunter2",
        "token ghs_42_abcdefghijklmnop.q-r_s.hunter2",
        "Bearer eyJhbGciOiJSUzI1NiJ9.eyJpc3MiOiIxIn0.hunter2",
    ],
)
def test_secrets_are_hidden(text):
    assert "hunter2" not in logged(f"Cannot use {text} now")["message"]


def test_an_unexpected_error_gives_its_place_and_not_its_text():
    try:
        int("Rotate the launch codes")
    except ValueError as error:
        line = logged("It broke", error)
    assert "launch codes" not in str(line)
    assert "ValueError" in line["error"]
    assert __file__ in line["stack"][-1]


def test_a_database_that_is_away_gives_its_cause_and_not_its_statement():
    error = OperationalError("INSERT", ["Rotate the launch codes"], OSError("disk is full"))
    assert logged("It broke", error)["error"].endswith("disk is full")
