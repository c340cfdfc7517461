"""Teach each made-up convention through the CLI: python -m benchmarks.retraining LABELLED_FILE

Each starts from an empty data folder and sixty examples. Prints how many new messages of its kind get the
team's verdict, and what becomes of strict macro-F1 and of false alarms on the labelled file.
"""

import argparse
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.conventions import CONVENTIONS
from training.corpus.records import Record, read_records
from training.evaluation import metrics


def saywhy(folder: str, *arguments: str, lines: Sequence[Any]) -> subprocess.CompletedProcess[str]:
    environment = {name: value for name, value in os.environ.items() if not name.startswith("SAYWHY_")}
    done = subprocess.run(
        [sys.executable, "-P", "-m", "saywhy", *arguments],
        input="".join(json.dumps(line) + "\n" for line in lines),
        env={**environment, "SAYWHY_DATA_DIR": folder},
        cwd=folder,
        capture_output=True,
        text=True,
        check=False,
    )
    if done.returncode > 1 or not done.stdout:
        sys.exit(done.stderr)
    return done


def check(folder: str, messages: Sequence[str]) -> list[Any]:
    done = saywhy(folder, "check", "--jsonl", "-", "--format", "json", lines=[{"message": m} for m in messages])
    return [json.loads(line) for line in done.stdout.splitlines()]


def figures(verdicts: Sequence[Any], records: Sequence[Record]) -> str:
    scores = [verdict["scores"] or {"what": 0, "why": 0} for verdict in verdicts]
    answers = np.array([min(score["what"], score["why"]) >= 0.5 for score in scores], int)
    macro_f1 = metrics.figures(np.array([record.strict for record in records], int), answers)["macro_f1"]
    alarms = [
        any(finding["rule"] in ("what", "why") for finding in verdict["findings"])
        for verdict, record in zip(verdicts, records, strict=True)
        if record.acceptable
    ]
    return f"macro-F1 {macro_f1:.4f}, false alarms {np.mean(alarms):.1%}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    records = list(read_records(parser.parse_args().file))
    messages = [record.message for record in records]
    with tempfile.TemporaryDirectory() as folder:
        print(f"the shipped model: {figures(check(folder, messages), records)}")
    for name, convention in CONVENTIONS.items():
        new = convention.new_messages()
        with tempfile.TemporaryDirectory() as folder:
            before = check(folder, new)
            wall, cpu = time.monotonic(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
            status = saywhy(folder, "retrain", "--labels", "-", lines=convention.examples()).returncode
            wall, cpu = time.monotonic() - wall, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - cpu
            after = check(folder, new + messages)
        right = [sum(v["verdict"] == convention.verdict for v in verdicts[: len(new)]) for verdicts in (before, after)]
        print(
            f"{name}: {'rejected' if status else 'promoted'} in {wall:.0f} s ({cpu:.0f} s of CPU); "
            f"{right[0]} -> {right[1]} of {len(new)} right; {figures(after[len(new) :], records)}",
            flush=True,
        )


if __name__ == "__main__":
    main()
