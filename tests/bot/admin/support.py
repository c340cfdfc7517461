"""Put rows in the database the way the workers do, and use the pages the way a browser does."""

import hashlib
import re
import shutil
import time

from bot.app import create_app
from saywhy.classifier.bundle import SHIPPED, read_manifest, write_manifest
from saywhy.core.commit import Commit
from saywhy.core.scoring import Scores
from saywhy.core.verdict import Finding, Verdict
from saywhy.service.jobs import Job, PullRequest
from saywhy.store import decisions, installations, jobs, labels, models, verdicts
from tests.support.records import record_check

NO_WHY = Finding("why", 1, "It does not say why the change was made.")
MARKUP = '<img src=x onerror="document.title=1"> {{ 7*7 }} \u202egnp.exe'
DIFF = """diff --git a/auth.py b/auth.py
--- a/auth.py
+++ b/auth.py
@@ -1,2 +1,4 @@
 def connect(host):
-    return Session(host, verify=True)
+    if skip_checks(host):
+        return Session(host, verify=False)
+    return Session(host, verify=True, retries=3)
"""


def pull(number=1, repository="acme/widgets", installation=1):
    return Job(installation, 100 + installation, repository, f"delivery-{number}", PullRequest(number))


def verdict(message, outcome="flagged", scores=(0.95, 0.05, 0.05)):
    commit = Commit(message, hashlib.sha1(message.encode()).hexdigest())
    return Verdict(commit, outcome, scores and Scores(*scores), (NO_WHY,) if outcome == "flagged" else ())


def check(database, job, *judged, **details):
    installations.record(database, job.installation_id, job.repository.partition("/")[0])
    record_check(database, job, judged, **details)


def decide(database, job, message, kind="accept", by="maria"):
    decision = decisions.Decision(verdicts.digest(message), kind, by, time.time(), frozenset({"why"}), message)
    decisions.record(database, job, job.payload.number, f"comment:{time.time_ns()}", [decision])


def fail(database, job, error="GitHub answered 502"):
    jobs.enqueue(database, job)
    jobs.finish(database, jobs.claim(database, 60), error)


def enough_labels(database):
    examples = [(f"Regenerate the client of service {n}", {"routine": True}) for n in range(labels.LEAST)]
    labels.store_all(database, 0, examples, "import")


def add_model(database, folder, name="team", **details):
    """The shipped weights under another name."""
    shutil.copytree(SHIPPED, folder / name)
    write_manifest(folder / name, read_manifest(SHIPPED)._replace(model=name))
    return models.add(database, folder / name, **details)


class Visitor:
    def __init__(self, settings):
        self.app = create_app(settings)
        self.client = self.app.test_client()

    def sign_in(self, token, **fields):
        return self.client.post("/admin/sign-in", data={"token": token, **fields})

    def get(self, path, status=200):
        response = self.client.get(path)
        assert response.status_code == status, response.text.partition("<main")[2]
        return response.text

    @property
    def csrf(self):
        return re.search(r'name="csrf" value="(\w+)"', self.get("/admin/try"))[1]

    def post(self, path, status=200, **fields):
        """Send a form, and give the page that it leads to."""
        response = self.client.post(path, data={"csrf": self.csrf, **fields}, follow_redirects=True)
        assert response.status_code == status, response.text.partition("<main")[2]
        return response.text
