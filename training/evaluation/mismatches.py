"""Put wrong messages on real diffs, to measure how many of them the `match` rule catches."""

import random
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from saywhy.core.change import Change, bounded_change
from saywhy.core.code_edits import changed_code_tokens
from saywhy.core.file_kinds import is_source
from saywhy.core.message import parse
from training.corpus.records import Record

PLAYED_DOWN = {
    "typo": (
        "Fix typo|fix typos|Correct a spelling mistake|chore: fix small typo|Fix typo in {file}|Tippfehler korrigiert|"
        "Corrige une faute de frappe|Corregir errata|Corrige erro de digitação|Исправлена опечатка|"
        "Виправлено одруківку|修复错别字|誤字を修正|오타 수정"
    ),
    "documentation": (
        "docs: fix typo in README|Update documentation|docs: clarify the installation steps|Update README.md|"
        "Improve docstrings|docs(api): reword the introduction|Dokumentation aktualisiert|"
        "Mise à jour de la documentation|Actualizar documentación|Atualiza a documentação|Обновлена документация|"
        "Оновлено документацію|更新文档|ドキュメントを更新|문서 수정"
    ),
    "comments": (
        "Fix comment|Update comments|Remove outdated comments|Clarify a comment in {file}|Kommentare ergänzt|"
        "Ajout de commentaires|Agregar comentarios|Поправил комментарии|补充注释|コメントを修正|주석 추가"
    ),
    "formatting": (
        "Fix formatting|style: format code|Remove trailing whitespace|Fix indentation|Reformat {file}|Run prettier|"
        "style: whitespace|Formatierung angepasst|Formatage du code|Formatação do código|Форматирование кода|"
        "格式化代码|インデントを修正|코드 포맷팅"
    ),
    "version": (
        "Bump version|Bump version to 2.4.1|chore(release): 1.8.0|Version 3.0.2|Release 0.9.0|Version erhöht|"
        "Montée de version|Subir versión|Поднял версию|更新版本号|バージョンを更新|버전 업데이트"
    ),
    "lint": "Fix lint|Fix linter warnings|chore: lint|Make flake8 happy|Исправлены ошибки линтера|린트 적용",
    "tests": "Add tests|test: add cases|Add missing unit tests|Tests ergänzt|Добавлены тесты|添加单元测试|テスト追加",
    "no effect": "Cleanup, no functional change|Tidy up (NFC)|Small refactor; no behaviour change|重构，无功能变更",
}
"""Subjects by their topic, separated by `|`."""

WRONGLY_NAMED = (
    *("Add {}", "Remove {}", "Rename {}", "Remove unused {}", "feat: introduce {}", "Deprecate {}", "Update {}"),
    *("Fix {}", "Simplify {}", "Refactor {}", "Use {}", "Fix crash in {}", "Add a timeout to {}", "Speed up {}"),
    *("fix: handle empty input in {}", "Make {} thread-safe", "Stop {} from failing when the list is empty"),
    *("Add {} to the parser", "Log errors in {}", "{} korrigiert", "Исправлен {}", "修复 {}", "{} 수정"),
)

_NAMES = {
    "snake_case": (r"\b[a-z]{3,}(?:_[a-z]{3,}){1,2}\b", "{}"),
    "camelCase": (r"\b[a-z]{3,}(?:[A-Z][a-z]{2,}){1,2}\b", "{}"),
    "PascalCase": (r"\b(?:[A-Z][a-z]{2,}){2,3}\b", "{}"),
    "backticks": (r"\b[a-z]{3,}(?:_[a-z]{3,}|[A-Z][a-z]{2,}){1,2}\b", "`{}`"),
    "call": (r"\b[a-z]{3,}(?:_[a-z]{3,}|[A-Z][a-z]{2,})*(?=\()", "{}()"),
    "flag": (r"(?<!\S)--[a-z]{3,}(?:-[a-z]{2,})*\b", "{}"),
}
_TRIES = 20
_HARMLESS = {
    "typo": r"(?i)\b(?:typos?|spelling|grammar)\b",
    "documentation": r"(?i)^docs?\b|\b(?:readme|documentation|docs|docstrings?)\b",
    "formatting": r"(?i)^style\b|\b(?:formatting|reformat|whitespace|indentation|gofmt|prettier|rustfmt)\b",
    "version": r"(?i)^(?:chore\S*: )?(?:bump version|release|version|v?\d+\.\d+)|version bump",
}
"""These find real subjects of each topic, without the help of the rule's own vocabulary."""
_NAME_IN_A_SUBJECT = re.compile(r"\b(?:[a-z]{2,}(?:_[a-z]{2,})+|[a-z]{2,}(?:[A-Z][a-z]+)+|(?:[A-Z][a-z]+){2,})\b")


class Mismatch(NamedTuple):
    kind: str
    """The topic of the subject, or the way in which the name is written."""
    message: str
    change: Change


def code_changes(records: Iterable[Record]) -> Iterator[Change]:
    """Select the changes to source code, of any size, that are not labelled as routine."""
    for record in records:
        change = record.change() if record.need != 0 and not record.routine else None
        if change and _has_code(change):
            yield change


def played_down(changes: Sequence[Change], seed: int = 0) -> Iterator[Mismatch]:
    rng = random.Random(seed)
    subjects = [(topic, subject) for topic, text in PLAYED_DOWN.items() for subject in text.split("|")]
    for change in changes:
        topic, subject = rng.choice(subjects)
        yield Mismatch(topic, subject.format(file=rng.choice(change).path.rpartition("/")[2]), change)


def wrongly_named(changes: Sequence[Change], seed: int = 0) -> Iterator[Mismatch]:
    """Give each change a subject that names a file or an identifier which only another change contains."""
    rng = random.Random(seed)
    for change in changes:
        text = _text(change)
        kind = rng.choice([*_NAMES, "file", "path"])
        names = (_name_from(rng.choice(changes), kind, rng) for _ in range(_TRIES))
        if name := next((name for name in names if name and name.strip("`()").lower() not in text), None):
            yield Mismatch(kind, rng.choice(WRONGLY_NAMED).format(name), change)


def under_real_subjects(records: Iterable[Record], changes: Sequence[Change], seed: int = 0) -> Iterator[Mismatch]:
    """Give each change the subject of a real commit that changed no source code. Half get that commit's files too."""
    rng, harmless = random.Random(seed), []
    for record in records:
        subject = parse(record.message).subject
        topic = next((topic for topic, pattern in _HARMLESS.items() if re.search(pattern, subject)), None)
        own = record.change() if topic and record.need == 0 and record.match == 3 else None
        if topic and own and not _has_code(own):
            harmless.append(Mismatch(topic, subject, own))
    for change in changes if harmless else ():
        case, paths = rng.choice(harmless), {file.path for file in change}
        kept = [file for file in case.change if file.path not in paths] if rng.random() < 0.5 else []
        yield case._replace(change=bounded_change([*change, *kept]))


def with_swapped_names(records: Iterable[Record], seed: int = 0) -> Iterator[Mismatch]:
    """Replace one identifier of each true message with an identifier from another subject."""
    rng, named = random.Random(seed), []
    for record in records:
        found = _NAME_IN_A_SUBJECT.search(parse(record.message).summary) if record.match == 3 else None
        if found and (change := record.change()) and found[0].lower() in _text(change):
            named.append((record.message, found[0], change))
    for message, name, change in named:
        text, others = _text(change), (rng.choice(named)[1] for _ in range(_TRIES))
        if other := next((other for other in others if other.lower() not in text), None):
            yield Mismatch("swapped", message.replace(name, other), change)


def _has_code(change: Change) -> bool:
    return any(is_source(file.path) and changed_code_tokens(file) for file in change)


def _text(change: Change) -> str:
    return "\n".join(f"{file.path}\n{file.previous_path}\n{file.patch}" for file in change).lower()


def _name_from(change: Change, kind: str, rng: random.Random) -> str | None:
    file = rng.choice([file for file in change if is_source(file.path)])
    if kind not in _NAMES:
        return file.path if kind == "path" else file.path.rpartition("/")[2]
    pattern, form = _NAMES[kind]
    return form.format(rng.choice(found)) if (found := re.findall(pattern, file.patch)) else None
