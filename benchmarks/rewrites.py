"""Measure suggestions through the CLI: python benchmarks/rewrites.py LABELLED_FILE

Takes the messages whose body may hold the reason, keeps the subject, and hides the body in a pull-request
template. Counts how many of those then flagged get a suggestion that passes, and what suggestions add.
Then gives the same subjects a description that is only a remark about the pull request, and counts how often the
remark is offered as the reason. The remarks are model-written, and the filter was tuned only on `tuning.txt`.
"""

import argparse
import json
import re
import subprocess
import sys
from itertools import cycle
from pathlib import Path
from typing import Any

from saywhy.core.message import parse
from saywhy.core.placeholders import PLACEHOLDER, without_placeholders
from training.corpus.records import read_records

TEMPLATES = (
    "{body}",
    "## Description\n\n<!-- Explain why this is needed, so that we can review it. -->\n\n{body}\n\n## Checklist\n\n"
    "- [x] I added tests to prevent regressions\n- [ ] I updated the docs",
    "### What does this PR do?\r\n\r\n{subject}\r\n\r\n### Why is it needed?\r\n\r\n{body}\r\n\r\n"
    "### How was it tested?\r\n\r\nRan the suite twice because it is flaky.",
    "Thanks for contributing! Please keep pull requests small, because they are easier to review.\n\n"
    "**Summary**\n\n{body}\n\n**Type of change**\n\n- [x] Bug fix (non-breaking change which fixes an issue)",
    "> Delete the sections that do not apply.\n\n#### Motivation and context\n_Why is this change required?_\n\n"
    "{body}\n\n---\n\nBy submitting this pull request, I confirm that it is made under the project's licence.",
    "| Q | A |\n|---|---|\n| Bug fix? | yes |\n| Breaks compatibility? | no |\n\n{body}\n\n<details>\n"
    "<summary>Notes for reviewers</summary>\n\nStart with the tests, to see the intent.\n\n</details>",
)


REMARKS = Path(__file__).with_name("remarks")
SUBJECTS_FOR_A_REMARK = 3


def described(number: int, subject: str, body: str) -> dict[str, str]:
    """Return a line for `check --jsonl` that has the subject as its message, and the body in a template."""
    return {"message": subject, "description": TEMPLATES[number % len(TEMPLATES)].format(subject=subject, body=body)}


def check(rows: list[dict[str, str]], strictness: str) -> list[Any]:
    command = [sys.executable, "-m", "saywhy", "check", "--jsonl", "-", "--format", "json", "--strictness", strictness]
    done = subprocess.run(
        command, input="".join(json.dumps(row) + "\n" for row in rows), text=True, stdout=subprocess.PIPE
    )
    return [json.loads(line) for line in done.stdout.splitlines()]


def new_words(suggestion: str | None, written: str) -> set[str]:
    """Return the words outside placeholders that the author did not write. Wrapping may split a Chinese word."""
    letters = re.sub(r"\W", "", written).casefold()
    return {
        word for word in re.findall(r"\w+", without_placeholders(suggestion or "").casefold()) if word not in letters
    }


def asks_why(result: Any) -> bool:
    """Return whether the suggestion has a question in its body. One in the subject only asks for a shorter subject."""
    return bool(PLACEHOLDER.search(parse(result["suggestion"]).body_text))


def remarks_offered(name: str, subjects: list[str], strictness: str) -> str:
    remarks = (REMARKS / name).read_text().splitlines() * SUBJECTS_FOR_A_REMARK
    rows = [{"message": subject, "description": remark} for subject, remark in zip(cycle(subjects), remarks)]
    offered = sum("source" in result for result in check(rows, strictness))
    return f"{offered} of {len(rows)} ({offered / len(rows):.1%})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--strictness", default="balanced")
    parser.add_argument("--remarks", choices=("held_out.txt", "tuning.txt"), default="held_out.txt")
    args = parser.parse_args()
    parsed = (parse(record.message) for record in read_records(args.file) if record.strict)
    messages = [message for message in parsed if message.body]

    rows = [described(number, message.subject, message.body_text) for number, message in enumerate(messages)]
    checked = zip(messages, check(rows, args.strictness), strict=True)
    flagged = [(message, result) for message, result in checked if result["verdict"] == "flagged"]
    again = check([{"message": result["suggestion"] or ""} for _, result in flagged], args.strictness)
    passing = sum(result["verdict"] == "pass" for result in again)
    bare = check([{"message": message.subject} for message, _ in flagged], args.strictness)

    print(f"{len(messages)} messages with a body and a reason; {len(flagged)} are flagged without the body")
    lacking = [(message, result) for message, result in flagged if any(f["rule"] == "why" for f in result["findings"])]
    recovered = sum("description" in result.get("source", "") and not asks_why(result) for _, result in lacking)
    print(f"{len(lacking)} are asked why; the reason is recovered for {recovered} ({recovered / len(lacking):.1%})")
    print(f"a suggestion that passes: {passing} ({passing / len(flagged):.1%})")
    for name, results in (("with the description", [result for _, result in flagged]), ("with none", bare)):
        gains = [
            (result, new_words(result["suggestion"], message.subject if results is bare else message.own_text))
            for (message, _), result in zip(flagged, results, strict=True)
        ]
        verbs = sum(len(words) == 1 and any(f["rule"] == "verb-form" for f in r["findings"]) for r, words in gains)
        others = sum(bool(words) for _, words in gains) - verbs
        print(f"gained words that the author did not write, {name}: {others}; only a corrected verb: {verbs}")
    asked_why = [message.subject for message, _ in lacking]
    print(f"remarks offered as the reason: {remarks_offered(args.remarks, asked_why, args.strictness)}")


if __name__ == "__main__":
    main()
