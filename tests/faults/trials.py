"""The trials. Each returns what it measured, and raises if a check, review or status is wrong."""

import math
import random
import time
from concurrent.futures import ThreadPoolExecutor

from saywhy.store import jobs
from tests.support.services import wait_until
from tests.support.standin import webhooks

GOOD = "Retry upload {} after a timeout\n\nIt failed for good on slow links, because one timeout was treated as fatal."
VAGUE = "some more stuff"
DELIVERIES_EACH = 10
RECOVERY_SECONDS = 180


def storm(rig, *, pulls, installations, rounds):
    """Deliveries, doubled and out of order, while every fault strikes `rounds` times."""
    hub, chance = rig.hub, random.Random(0)
    repositories = [hub.repository(f"team-{n}/app", installation=n) for n in range(1, installations + 1)]
    for repo in repositories:
        repo.permissions["maya"] = "write"
    for repo in repositories[::2]:
        repo.files[".github/saywhy.yml"] = "mode: enforce\n"
    # Any delivery corrects its whole pull request, and so would hide a lost job. Therefore lives are short and
    # staggered: each fault meets some pull requests' last deliveries.
    steps = []
    for index in range(pulls):
        life = _life(hub, repositories[index % installations], chance)
        steps += [(index + chance.uniform(0, 6), life) for _ in range(DELIVERIES_EACH)]
    steps.sort(key=lambda step: step[0])
    faults = [fault for _ in range(rounds) for fault in chance.sample(rig.faults, len(rig.faults))]

    started, refused = time.monotonic(), []
    with ThreadPoolExecutor(1) as sender:
        for number, fault in enumerate(faults):
            share = steps[len(steps) * number // len(faults) : len(steps) * (number + 1) // len(faults)]
            # Half is sent first, so that the fault finds jobs queued and running.
            _send(rig, share[: len(share) // 2], refused)
            sending = sender.submit(_send, rig, share[len(share) // 2 :], refused)
            fault()
            sending.result()
    calm = time.monotonic()

    everything = [pull for repo in repositories for pull in repo.pulls.values()]

    def wrongs():
        with hub.lock:
            found = ((pull, _wrong(pull) or _wrong_statuses(pull) or _wrong_replies(pull)) for pull in everything)
            return [f"{pull.repo.name}#{pull.number}: {wrong}" for pull, wrong in found if wrong]

    wait_until(lambda: rig.is_settled() and not wrongs(), lambda: f"{wrongs()}", RECOVERY_SECONDS)
    assert len(everything) == pulls
    return {
        "deliveries acknowledged": len(steps),
        "of them refused at first and sent again": len(refused),
        "pull requests with the right check, review, statuses and replies": len(everything),
        "faults": len(faults),
        "errors answered by the stand-in": sum(
            call.status >= 500 or call.status in (401, 403, 429) for call in hub.calls
        ),
        "seconds of faults": round(calm - started),
        "seconds from the last fault until all was right": round(time.monotonic() - calm),
        "minutes skipped while only statuses waited": rig.minutes_skipped,
    }


def standing_limits(rig, *, pushes, rebases):
    """One installation asks for far more statuses than GitHub's limits allow, and no check may wait for them."""
    hub, minutes, first_call = rig.hub, rig.minutes_skipped, len(rig.hub.calls)
    busy, other = (hub.repository(f"busy/{name}", installation=1004) for name in ("app", "docs"))
    other.permissions["maya"] = "write"

    def send(*deliveries):
        assert {delivery.send(f"{rig.saywhy.url}/webhook") for delivery in deliveries} == {202}

    pushed = []
    for number in range(pushes):
        with hub.lock:
            pushed += [busy.commit(GOOD.format(n), f"work-{number}") for n in range(20)]
        send(hub.delivery("push", webhooks.push(busy, f"work-{number}")))
    with hub.lock:
        rebased, small = busy.open_pull([GOOD.format(0)]), other.open_pull([VAGUE])
    for _ in range(rebases):
        with hub.lock:
            before = rebased.head
            rebased.force_push(*map(GOOD.format, range(20)))
        send(*_deliveries(hub, rebased, "synchronize", before, is_forced=True))
        rig.saywhy.wait(lambda: rebased.check, "the rebased pull request's check")
    send(hub.delivery("pull_request", webhooks.pull_request(small)))
    rig.saywhy.wait(lambda: small.reviews, "the other repository's review")
    send(hub.delivery("issue_comment", webhooks.issue_comment(small, "/saywhy accept", "maya")))
    rig.saywhy.wait(lambda: small.check["conclusion"] == "success", "the accept to show")

    wait_until(rig.is_settled, "the statuses", RECOVERY_SECONDS)
    assert not _wrong(rebased) and not _wrong_statuses(rebased)
    assert all(busy.status(commit.sha) for commit in pushed)
    limited = sum(call.status in (403, 429) for call in hub.calls[first_call:])
    assert not limited
    return {
        "statuses that one installation's pushes and rebases called for": 20 * (pushes + rebases),
        "of them written, the rest being superseded": sum(map(len, busy.statuses.values())),
        "minutes until the last one was written": rig.minutes_skipped - minutes,
        "requests that met a rate limit": limited,
    }


def poison(rig):
    """A worker is killed whenever it reads the commits of a certain pull request."""
    hub = rig.hub
    repo = hub.repository("poisoned/app", installation=1001)
    crashing, other = repo.open_pull([GOOD.format(1)]), repo.open_pull([GOOD.format(2)])
    hub.fail("hang", f"{repo.name}/pulls/{crashing.number}/commits", times=100, seconds=10)
    trap, kills = hub.faults.planned[-1], 0
    deliveries = [hub.delivery("pull_request", webhooks.pull_request(pull)) for pull in (crashing, other)]
    assert [delivery.send(f"{rig.saywhy.url}/webhook") for delivery in deliveries] == [202, 202]

    def given_up():
        nonlocal kills
        if 100 - trap.times > kills:
            kills += 1
            rig.kill_the_worker_of(deliveries[0])
        return rig.saywhy.is_idle()

    wait_until(given_up, "the crashing job to be given up", RECOVERY_SECONDS)
    hub.faults.clear()
    assert 2 <= kills <= 5, kills
    assert crashing.check["conclusion"] == "neutral"
    assert "the worker stopped each time" in crashing.check["output"]["summary"]
    assert jobs.backlog(rig.saywhy.database).failed == 1
    assert not _wrong(other)

    rig.saywhy.deliver(hub.delivery("check_run", webhooks.check_run(repo, crashing.check)))
    assert not _wrong(crashing), "a re-run did not correct it"
    return {"workers killed before the job was given up": kills}


def flood(rig, *, pulls):
    """One installation's backlog is in place before another's only delivery arrives."""
    hub = rig.hub
    loud, quiet = hub.repository("loud/app", installation=1002), hub.repository("quiet/app", installation=1003)
    everything = [loud.open_pull([GOOD.format(n)]) for n in range(pulls)] + [quiet.open_pull([GOOD.format(0)])]
    with hub.lock:  # GitHub answers nobody meanwhile
        hub.faults.writes_per_minute = math.inf  # a pause would let the other installation through, fair or not
        for pull in everything:
            assert hub.delivery("pull_request", webhooks.pull_request(pull)).send(f"{rig.saywhy.url}/webhook") == 202
    wait_until(rig.saywhy.is_idle, "the flood to drain", RECOVERY_SECONDS)
    assert not any(map(_wrong, everything))
    ahead = sum(run["id"] < everything[-1].check["id"] for run in loud.check_runs)
    assert ahead < pulls / 2, f"{ahead} of the flood's {pulls} checks came first"
    return {f"checks of a flood of {pulls} that finished before another installation's": ahead}


def _life(hub, repo, chance):
    """Yield the deliveries about one pull request: its pushes, its own events and comments on it.

    The pull request changes as they are drawn, and they arrive late, out of order and more than once.
    """

    def message():
        return VAGUE if chance.random() < 0.3 else GOOD.format(chance.randrange(1000))

    def comment():
        text, sender = chance.choice([("/saywhy recheck", "maya"), ("/saywhy accept", "stranger")])
        return [hub.delivery("issue_comment", webhooks.issue_comment(pull, text, sender))]

    def change():
        before, is_forced = pull.head, chance.random() < 0.5
        (pull.force_push if is_forced else pull.push)(message())
        return _deliveries(hub, pull, "synchronize", before, is_forced)

    pull = repo.open_pull([message(), message()], fork=chance.random() < 0.3)
    unsent, sent = _deliveries(hub, pull, "opened"), []
    for left in range(DELIVERIES_EACH, 0, -1):
        while len(unsent) + 2 <= left and chance.random() < 0.35:
            unsent += comment() if chance.random() < 0.3 else change()
        if unsent and (not sent or len(unsent) == left or chance.random() < 0.8):
            sent.append(unsent.pop(chance.randrange(len(unsent))))
            yield sent[-1]
        else:
            yield chance.choice(sent)


def _deliveries(hub, pull, action, before=None, is_forced=False):
    """GitHub sends no push event for a fork's branch."""
    event = hub.delivery("pull_request", webhooks.pull_request(pull, action))
    if pull.fork:
        return [event]
    return [hub.delivery("push", webhooks.push(pull.repo, pull.branch, before, is_forced)), event]


def _send(rig, steps, refused):
    """A delivery that is not acknowledged is sent again, as a redelivery would."""
    url = f"{rig.saywhy.url}/webhook"
    for _, life in steps:
        with rig.hub.lock:
            delivery = next(life)
        if delivery.send(url) != 202:
            refused.append(delivery)
            rig.saywhy.wait(lambda delivery=delivery: delivery.send(url) == 202, "the receiver to come back")
        time.sleep(0.03)


def _wrong(pull):
    """Say what is wrong with a pull request's check or review, or return None."""
    vague = {commit.sha[:7] for commit in pull.commits if commit.message == VAGUE}
    expected = "success" if not vague else "failure" if pull.repo.files else "neutral"
    if pull.check is None or pull.check["conclusion"] != expected:
        return f"the check is {pull.check and pull.check['conclusion']}, not {expected}"
    if not all(commit.sha[:7] in str(pull.check["output"]) for commit in pull.commits):
        return "the check does not list the current commits"
    if len(pull.reviews) > 1:
        return "a second review"
    review = pull.reviews[0]["body"] if pull.reviews else ""
    named = {sha[:7] for sha, commit in pull.repo.commits.items() if commit.message == VAGUE and sha[:7] in review}
    return None if named == vague else f"the review names {named}, not {vague}"


def _wrong_statuses(pull):
    for commit in [] if pull.fork else pull.commits:
        expected = "failure" if commit.message == VAGUE and pull.repo.files else "success"
        if (state := (pull.repo.status(commit.sha) or {}).get("state")) != expected:
            return f"the status of {commit.sha[:7]} is {state}, not {expected}"
    return None


def _wrong_replies(pull):
    """A stranger's commands get one reply in all, and a maintainer's recheck gets none."""
    authors = [comment["user"]["login"] for comment in pull.comments]
    replies = sum(author.endswith("[bot]") for author in authors)
    return None if replies == int("stranger" in authors) else f"{replies} replies to the comments of {authors}"
