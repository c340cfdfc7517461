import json
from itertools import product

import numpy as np
import pytest

from saywhy.classifier import load_scorer
from saywhy.classifier.bundle import SHIPPED, WEIGHTS, verify
from tests.support.bundles import tiny_bundle
from training.corpus.records import Record
from training.corpus.writing import write_records
from training.models import change

THINGS = ["parser", "cache", "router", "uploader", "scheduler", "exporter", "mailer", "ledger"]


def diff(path, line):
    return f"diff --git a/{path} b/{path}\n--- a/{path}\n+++ b/{path}\n@@ -1 +1 @@\n-old = 1\n+{line}\n"


@pytest.fixture
def commits_file(tmp_path):
    """One subject deserves a comment on a shell script and not on a style sheet, which only the diff can tell."""
    records = [
        Record(
            f"{verb} the {thing}",
            repo=f"acme/{thing}",
            diff=diff(f"{thing}.{suffix}", f"{thing} = 2"),
            what=1,
            why=0,
            need=speak,
            match=3,
            speak=speak,
        )
        for verb, thing, (suffix, speak) in product(
            ["Tweak", "Adjust", "Change", "Update"], THINGS, [("sh", 2), ("css", 0)]
        )
    ]
    write_records(tmp_path / "commits.jsonl", records)
    return tmp_path / "commits.jsonl"


def test_the_change_model_learns_from_the_diff_and_leaves_the_encoder_alone(cli, commits_file, tmp_path, monkeypatch):
    monkeypatch.setattr(change, "_MEMBERS", dict.fromkeys(change._MEMBERS, 1))
    out = tmp_path / "bundle"
    files = ("--data", commits_file, "--validation", commits_file)
    assert cli("train", "change", *files, "--epochs", 3, "--batch-size", 8, "--out", out).status == 0
    assert verify(out).scores["changes"]["caught"] == 1
    assert (out / WEIGHTS).read_bytes() == (SHIPPED / WEIGHTS).read_bytes()

    scorer = load_scorer(out)
    lines = [
        {"message": "Tweak the billing", "diff": diff(path, "billing = 2")} for path in ("billing.sh", "billing.css")
    ]
    (tmp_path / "new.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))
    answers = cli("check", "--model", out, "--format", "json", "--jsonl", tmp_path / "new.jsonl").out.splitlines()
    script, style = (json.loads(line)["change_scores"]["speak"] for line in answers)
    assert script > 0.7 > 0.3 > style
    np.testing.assert_allclose(scorer.score(["Tweak the billing"]), load_scorer().score(["Tweak the billing"]))

    measures = json.loads(cli("evaluate", "--model", out, "--format", "json", commits_file).out)["changes"]
    assert measures["caught, where a comment is wanted"]["commits"] == 32
    assert measures["caught, where a comment is wanted"]["share"]["value"] == 1
    assert measures["with no diff: noise"]["share"] is None


def test_it_names_what_its_input_lacks(cli, commits_file, labels_file, tmp_path):
    out = ("--out", tmp_path / "bundle")
    assert "--data has 0 commits" in cli("train", "change", "--data", labels_file, *out).err
    assert "--validation has 0 commits" in cli("train", "change", "--data", commits_file, *out).err
    text_only = tiny_bundle(tmp_path / "tiny")
    assert "gives no embedding" in cli("train", "change", "--start", text_only, "--data", commits_file, *out).err
