"""The fault trials, small enough for every test run."""

import pytest

from tests.faults import trials
from tests.faults.rig import COLUMNS, Rig


@pytest.mark.parametrize("column", COLUMNS)
def test_no_check_is_lost_to_faults_and_no_installation_is_starved(column, tmp_path):
    with Rig(tmp_path, column, fault_seconds=0.5, hang_seconds=1, skip_waits=True, SAYWHY_LEASE_SECONDS="4") as rig:
        trials.storm(rig, pulls=16, installations=8, rounds=1)
        if column == "scaled-out":
            trials.standing_limits(rig, pushes=1, rebases=2)
        trials.flood(rig, pulls=60)


def test_a_job_that_kills_its_worker_is_given_up_with_a_visible_error(tmp_path):
    with Rig(tmp_path, "one-machine", fault_seconds=0, hang_seconds=0, SAYWHY_LEASE_SECONDS="2") as rig:
        trials.poison(rig)
