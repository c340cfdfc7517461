import ssl

import pytest

from saywhy.errors import SaywhyError
from saywhy.service.broker import CHECK_QUEUE, CHECK_TASK, RETRAIN_QUEUE, RETRAIN_TASK, create_celery, waiting
from tests.support.services import Redis
from tests.support.services.fixtures import settings_in


@pytest.fixture(params=["folder", "redis"])
def broker_url(request):
    if request.param == "folder":
        yield ""
        return
    with Redis() as server:
        yield server.url


def test_each_task_waits_in_its_own_queue_where_another_process_sees_it(tmp_path, broker_url, monkeypatch):
    monkeypatch.setenv("CELERY_BROKER_URL", "memory://")
    sender, reader = (create_celery(settings_in(tmp_path, SAYWHY_BROKER_URL=broker_url)) for _ in range(2))
    assert waiting(reader, CHECK_QUEUE) == 0
    for task in (CHECK_TASK, CHECK_TASK, RETRAIN_TASK):
        sender.send_task(task)
    assert (waiting(reader, CHECK_QUEUE), waiting(reader, RETRAIN_QUEUE)) == (2, 1)
    assert len(list(tmp_path.glob("broker/*.msg"))) == (0 if broker_url else 3)


def test_a_redis_behind_tls_must_show_a_valid_certificate(tmp_path):
    app = create_celery(settings_in(tmp_path, SAYWHY_BROKER_URL="rediss://127.0.0.1:6380/0?ssl_ca_certs=ca.pem"))
    assert app.connection_for_write().ssl == {"ssl_ca_certs": "ca.pem", "ssl_cert_reqs": ssl.CERT_REQUIRED}


@pytest.mark.parametrize("url", ["amqp://127.0.0.1", "redis://127.0.0.1:port/0"])
def test_an_unusable_broker_is_refused(tmp_path, url):
    with pytest.raises(SaywhyError, match="SAYWHY_BROKER_URL"):
        create_celery(settings_in(tmp_path, SAYWHY_BROKER_URL=url))
