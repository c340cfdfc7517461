"""The benchmarks' input: distinct messages, made up or from a clone, and a repository that holds them."""

import itertools
import random
import subprocess
from collections.abc import Iterator, Sequence
from pathlib import Path

_WORDS = {
    "verb": "add remove cache retry validate log skip reuse split batch escape sort limit close defer compress",
    "area": "api auth build cli core db docs export http parser queue search storage sync ui worker",
    "kind": "expired nested pending shared remote empty default large cached partial stale signed unused optional "
    "duplicate invalid temporary hidden legacy local queued failed private sorted raw missing locked daily "
    "incoming outgoing archived compressed",
    "thing": "token session upload header cursor invoice thumbnail webhook query socket template manifest schema "
    "snapshot cookie report index locale comment address payload record certificate attachment lease route "
    "filter preview receipt segment profile channel",
    "step": "start-up shutdown login import export checkout rollback indexing migration rendering reload upgrade",
    "harm": "crashed hung slowed stalled failed restarted",
    "type": "fix feat refactor perf chore",
    "person": "Ana Bo Chen Dara Eli Femi Gus Hana",
}
_CHOICES = {slot: words.split() for slot, words in _WORDS.items()}
_SUBJECTS = (
    "{verb} {kind} {thing}s during {step}",
    "{verb} the {kind} {thing} in {area}",
    "{verb} {kind} {thing}s before the {area} {step}",
    "{verb} `{kind}_{thing}` on {step}",
)
_VAGUE = ("{kind} {thing} stuff in {area}", "more {area} {kind} {thing} work", "update {area}/{kind}_{thing}.py")
_REASONS = (
    "The {area} service {harm} whenever a {kind} {thing} arrived during {step}.",
    "Without this, every {kind} {thing} was read {number} times and {step} {harm} on large accounts.",
    "Users reported that {step} {harm} because the {thing} was never released.",
    "This lets the {area} module handle {number} {thing}s at once, which {step} needs.",
)
_DETAILS = (
    "- Move the {kind} {thing} helpers into {area}",
    "- Add a test for {kind} {thing}s",
    "The old path stays behind `{area}.{thing}_mode` until the next release.",
    "It was measured on a copy of the {area} database with {number} {kind} {thing}s.",
)
_AUTHOR = "Ada Example <ada@example.com>"
_FIRST_DAY = 1_600_000_000


def made_up(seed: int = 0) -> Iterator[str]:
    """Yield endless invented messages. As in real histories, half have no body, some are vague and a few are long."""
    rng = random.Random(seed)
    seen = set()
    while True:
        shape = rng.random()
        subject = _phrase(rng, _VAGUE if shape < 0.08 else _SUBJECTS)
        subject = f"{_phrase(rng, ['{type}'])}: {subject}" if rng.random() < 0.5 else subject.capitalize()
        if shape < 0.55:
            number = rng.randint(100, 9999)
            subject += f" (#{number})" if rng.random() < 0.3 else ""
            parts = [subject]
        else:
            details = [_phrase(rng, _DETAILS) for _ in range(rng.randint(1, 6) if shape > 0.88 else 0)]
            trailer = _phrase(rng, ["Signed-off-by: {person} <dev@example.com>"]) if rng.random() < 0.2 else ""
            parts = [subject, reason(rng), "\n".join(details), trailer]
        # Duplicates are detected on the text that the model reads, because it scores a repeated text only once.
        if (key := (subject.partition(" (#")[0], *parts[1:3])) not in seen:
            seen.add(key)
            yield "\n\n".join(filter(None, parts))


def reason(rng: random.Random) -> str:
    return _phrase(rng, _REASONS)


def from_clone(folder: Path) -> Iterator[str]:
    """Yield a clone's messages endlessly. A repeated message has the number of the round in its subject."""
    log = subprocess.check_output(["git", "-C", folder, "log", "--no-merges", "-z", "--format=%B"])
    texts = (text.strip() for text in log.decode(errors="replace").split("\0"))
    found = list(dict.fromkeys(filter(None, texts)))
    if not found:
        raise ValueError(f"{folder} has no commit with a message")
    yield from found
    for turn in itertools.count(2):
        for message in found:
            subject, newline, rest = message.partition("\n")
            yield f"{subject} {turn}{newline}{rest}"


def write_repository(folder: Path, messages: Sequence[str]) -> Path:
    """Write a first commit, and then one commit for each message, which changes one of 256 files."""
    subprocess.run(["git", "init", "--quiet", "--initial-branch=main", folder], check=True)
    with (folder / ".git" / "config").open("a") as config:
        config.write("[user]\nname = Ada Example\nemail = ada@example.com\n")
    with subprocess.Popen(["git", "fast-import", "--quiet"], cwd=folder, stdin=subprocess.PIPE) as git:
        for number, message in enumerate(["Initial commit", *messages]):
            text = f"{message}\n".encode()
            code = "".join(f"def step_{line}():\n    return {number // (1 + 99 * line)}\n\n" for line in range(8))
            head = f"commit refs/heads/main\ncommitter {_AUTHOR} {_FIRST_DAY + 600 * number} +0000\ndata {len(text)}\n"
            change = f"M 100644 inline src/part{number % 16}/module{number // 16 % 16}.py\ndata {len(code)}\n{code}\n"
            git.stdin.write(head.encode() + text + change.encode())
    if git.returncode:
        raise subprocess.CalledProcessError(git.returncode, git.args)
    subprocess.run(["git", "checkout", "--quiet", "main"], cwd=folder, check=True)
    return folder


def _phrase(rng: random.Random, phrasings: Sequence[str]) -> str:
    words = {slot: rng.choice(choices) for slot, choices in _CHOICES.items()}
    return rng.choice(phrasings).format(**words, number=rng.randint(2, 500))
