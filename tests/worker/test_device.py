from saywhy.store import workers
from saywhy.store.database import open_database
from tests.support.app import shift_times
from tests.support.services.deployment import Deployment
from tests.support.services.fixtures import settings_in
from tests.support.standin import StandIn, webhooks
from worker.device import DeviceLock


def test_workers_of_one_kind_share_the_lock_until_they_have_all_stopped(tmp_path):
    database = open_database(settings_in(tmp_path))
    first, second, gpu = (DeviceLock(database, device) for device in ("cpu", "cpu", "gpu"))
    assert [first.hold(), second.hold(), gpu.hold()] == [True, True, False]
    assert (first.conflict(), "other workers have cpu" in gpu.conflict()) == (None, True)
    shift_times(database, -workers.SILENT_AFTER_SECONDS)
    assert (gpu.conflict(), gpu.hold()) == (None, True)


def test_a_cpu_worker_takes_no_check_while_gpu_workers_run(tmp_path):
    with StandIn() as hub:
        saywhy = Deployment(tmp_path, hub.environment(tmp_path))
        database = open_database(settings_in(tmp_path / "data"))
        assert DeviceLock(database, "gpu").hold()
        shift_times(database, 3600)
        try:
            saywhy.start_server()
            pull = hub.repository().open_pull(["stuff"])
            delivery = hub.delivery("pull_request", webhooks.pull_request(pull))
            saywhy.wait(lambda: delivery.send(f"{saywhy.url}/webhook") == 202, "the receiver")
            (waiting,) = saywhy.wait(lambda: workers.alive(database), "a heartbeat")
            assert ("other workers have gpu" in waiting.problem, hub.calls) == (True, [])
            shift_times(database, -7200)
            saywhy.wait(lambda: pull.check, "the check")
        finally:
            saywhy.__exit__()
