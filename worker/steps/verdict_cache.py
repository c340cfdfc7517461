"""Reuse the verdict on a commit, so that no worker has to read its diff again."""

import functools
import hashlib
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

import saywhy
from saywhy.core.commit import Commit
from saywhy.core.config.schema import Config
from saywhy.core.evidence import Evidence
from saywhy.core.judge import judge
from saywhy.core.rewrite.case import Reworder
from saywhy.core.scoring import Scorer
from saywhy.core.verdict import Stage, Verdict
from saywhy.store import cache
from worker.steps.diffs import DiffReader
from worker.steps.work import DAY, Work

CACHE_DAYS = 7


def source_digest(folder: Path) -> str:
    """Hash the code in a folder. Two installs of one version number can judge differently."""
    return hashlib.sha256(b"".join(path.read_bytes() for path in sorted(folder.rglob("*.py")))).hexdigest()


_CODE = source_digest(Path(saywhy.__file__).parent)


class _Cached(NamedTuple):
    verdict: Verdict
    """The verdict without its commit."""
    patch_id: str
    has_suggestion: bool
    """Whether a suggestion was asked for."""
    evidence_digest: str | None
    """A hash of the pull request's text, if the suggestion was drawn from it."""


class CachingJudge:
    """Stands in for `judge`. Only a verdict that was reached with the commit's diff is cached."""

    def __init__(self, work: Work, diffs: DiffReader) -> None:
        self._work = work
        self._diffs = diffs

    def __call__(
        self,
        commits: Sequence[Commit],
        config: Config,
        scorer: Scorer,
        *,
        stage: Stage,
        evidence: Callable[[Commit], Evidence] | None,
        suggest: bool,
        reword: Reworder | None,
        **options: Any,
    ) -> list[Verdict]:
        setting = _digest([_CODE, scorer.name, dict(scorer.thresholds), scorer.change_thresholds, config])
        keys = {
            commit.sha: f"verdict:{self._work.job.repository_id}:{setting}:{commit.sha}:{own_stage}"
            for commit, own_stage in zip(commits, _stages(commits, config, stage), strict=True)
        }
        digests: dict[str | None, str] = {}

        @functools.cache
        def noted_evidence(commit: Commit) -> Evidence:
            found = evidence(commit) if evidence else Evidence()
            digests[commit.sha] = _digest(found)
            return found

        def is_current(cached: _Cached, commit: Commit) -> bool:
            if cached.verdict.findings and (reword or cached.has_suggestion != suggest):
                return False
            return cached.evidence_digest is None or cached.evidence_digest == _digest(noted_evidence(commit))

        stored, verdicts = self._load(keys), {}
        for commit in commits:
            if (cached := stored.get(commit.sha)) and is_current(cached, commit):
                verdicts[commit.sha] = cached.verdict._replace(commit=commit)
                self._diffs.patch_ids[commit.sha] = cached.patch_id
        fresh = judge(
            [commit for commit in commits if commit.sha not in verdicts],
            config,
            scorer,
            stage=stage,
            evidence=noted_evidence,
            suggest=suggest,
            reword=reword,
            others=[verdict.commit for verdict in verdicts.values()],
            **options,
        )
        new = {}
        for verdict in fresh:
            sha = verdict.commit.sha
            verdicts[sha] = verdict
            # A language model's suggestion could repeat a line of the diff.
            if sha in self._diffs.patch_ids and not (reword and verdict.findings):
                bare = verdict._replace(commit=Commit(""))
                new[keys[sha]] = _Cached(bare, self._diffs.patch_ids[sha], suggest, digests.get(sha))
        self._save(new)
        return [verdicts[commit.sha] for commit in commits]

    def _load(self, keys: dict[str | None, str]) -> dict[str | None, _Cached]:
        texts = cache.get_many(self._work.database, self._work.job.installation_id, [*keys.values()])
        try:
            return {sha: msgspec.json.decode(texts[key], type=_Cached) for sha, key in keys.items() if key in texts}
        except msgspec.ValidationError:  # Another version of saywhy wrote this entry.
            return {}

    def _save(self, new: dict[str, _Cached]) -> None:
        texts = {key: msgspec.json.encode(cached).decode() for key, cached in new.items()}
        seconds = min(CACHE_DAYS, self._work.context.settings.retention_days) * DAY
        cache.put_many(self._work.database, self._work.job.installation_id, texts, seconds)


def _stages(commits: Sequence[Commit], config: Config, stage: Stage) -> list[Stage]:
    """Return the stage under which each verdict is cached, so that a push and its pull request share most of them.

    The stage matters only for unfinished work, which is recognised without the model.
    """
    if stage == "landing":
        return [stage] * len(commits)
    now, later = (judge(commits, config, None, stage=one, suggest=False) for one in (stage, "landing"))
    return ["landing" if first == second else stage for first, second in zip(now, later, strict=True)]


def _digest(value: object) -> str:
    return hashlib.sha256(msgspec.json.encode(value)).hexdigest()[:32]
