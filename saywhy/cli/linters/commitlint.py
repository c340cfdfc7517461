"""Read a commitlint config. Only commitlint can resolve one that is JavaScript or that extends a shared one."""

import re
import shlex
import shutil
import subprocess
from pathlib import Path
from typing import Any

import msgspec

from saywhy.cli.linters.files import parse_mapping, read_mapping, unreadable
from saywhy.core.importers.commitlint import CONFIG_CONVENTIONAL, HEADER, HEADER_WITHOUT_BANG, CommitlintConfig
from saywhy.errors import SaywhyError

_PACKAGES = ("package.json", "package.yaml")
_DATA = (".commitlintrc", ".commitlintrc.json", ".commitlintrc.yaml", ".commitlintrc.yml")
_SCRIPTS = tuple(
    f"{stem}.{extension}"
    for extensions in (("js", "cjs", "mjs"), ("ts", "cts", "mts"))
    for stem in (".commitlintrc", "commitlint.config")
    for extension in extensions
)
_CONVENTIONAL = ("@commitlint/config-conventional",)
_PRESETS = {
    "conventional-changelog-conventionalcommits": HEADER,
    "conventional-changelog-angular": HEADER_WITHOUT_BANG,
}
_TIMEOUT_SECONDS = 120


class _Settings(msgspec.Struct, rename="camel"):
    extends: str | list[str] = []
    parser_preset: str | dict[str, Any] | None = None
    rules: dict[str, Any] = {}
    ignores: list[Any] | None = None
    default_ignores: bool | None = None


def find_config(top: Path) -> Path | None:
    for name in (*_PACKAGES, *_DATA, *_SCRIPTS):
        if (path := top / name).is_file() and (name not in _PACKAGES or read_mapping(path).get("commitlint")):
            return path
    return None


def read_config(path: Path, top: Path) -> CommitlintConfig:
    program = shutil.which("commitlint", path=top / "node_modules" / ".bin")
    own = None
    if path.name not in _SCRIPTS:
        values = read_mapping(path)
        own = _settings(values["commitlint"] if path.name in _PACKAGES else values, path)
    extends = () if own is None else (own.extends,) if isinstance(own.extends, str) else tuple(own.extends)
    header = own and _known_header(own)
    if own and header and not extends:
        settings = own
    elif program:
        settings, header = _ask(program, path, top)
    elif own and header and extends == _CONVENTIONAL:
        print("commitlint is not installed here, so the usual rules of config-conventional are assumed.")
        settings = msgspec.structs.replace(own, rules=CONFIG_CONVENTIONAL | own.rules)
        header = header if own.parser_preset else HEADER
    else:
        raise SaywhyError(
            f"Only commitlint can resolve {path.name}, and node_modules/.bin/commitlint is not there. "
            "Install the repository's packages (npm ci, say) and run saywhy init again, "
            "or use --from history to start without that config."
        )
    prefixes = _parser_options(settings).get("issuePrefixes")
    return CommitlintConfig(
        settings.rules,
        header,
        tuple(map(str, prefixes)) if isinstance(prefixes, list) and prefixes else ("#",),
        default_ignores=settings.default_ignores is not False,
        has_own_ignores=bool(settings.ignores),
        major_version=_major_version(top),
    )


def _settings(values: object, path: Path) -> _Settings:
    try:
        return msgspec.convert(values, _Settings)
    except msgspec.ValidationError as error:
        raise unreadable(path, error) from None


def _parser_options(settings: _Settings) -> dict[str, Any]:
    options = settings.parser_preset.get("parserOpts") if isinstance(settings.parser_preset, dict) else None
    return options if isinstance(options, dict) else {}


def _known_header(settings: _Settings) -> str | None:
    """Return the pattern by which commitlint splits a subject, if it can be known without running commitlint."""
    if isinstance(settings.parser_preset, str):
        return _PRESETS.get(settings.parser_preset)
    pattern = _parser_options(settings).get("headerPattern", HEADER_WITHOUT_BANG)
    return pattern if isinstance(pattern, str) else None


def _ask(program: str, path: Path, top: Path) -> tuple[_Settings, str]:
    output = _run([program, "--print-config", "json"], top)
    try:
        is_json = output.startswith('{"') or '"rules":' in output
        settings = _settings(parse_mapping(output) if is_json else _from_text(output), path)
    except ValueError as error:
        raise unreadable(path, f"commitlint printed what saywhy does not understand: {error}") from None
    if is_json and (header := _known_header(settings)):
        return settings, header
    # JSON cannot hold a regular expression, but the text does.
    text = _run([program, "--print-config", "text"], top) if is_json else output
    found = re.search(r"(?m)^ *headerPattern: /(.*)/(\w*),?$", text)
    if found is None:
        return settings, HEADER if settings.parser_preset else HEADER_WITHOUT_BANG
    return settings, f"(?i){found[1]}" if "i" in found[2] else found[1]


def _from_text(text: str) -> dict[str, Any]:
    """Parse the JavaScript that commitlint prints before version 18. The rules in it are also valid YAML."""
    rules = re.search(r"(?ms)^  rules: (\{[^\n]*\}|\{.*?^  \})", text)
    if rules is None or re.search(r"\.\.\. \d+ more item", rules[1]):
        raise ValueError("its rules are missing or cut short; upgrade commitlint")
    return {
        "rules": parse_mapping(rules[1]),
        "ignores": [None] if re.search(r"(?m)^  ignores: \[(?!\])", text) else None,
        "defaultIgnores": "\n  defaultIgnores: false" not in text,
    }


def _run(command: list[str], top: Path) -> str:
    command = [*command, "--no-color"]
    print(f"Running: {shlex.join([str(Path(command[0]).relative_to(top)), *command[1:]])}", flush=True)
    try:
        done = subprocess.run(
            command, cwd=top, stdin=subprocess.DEVNULL, capture_output=True, timeout=_TIMEOUT_SECONDS, check=False
        )
    except subprocess.TimeoutExpired:
        raise SaywhyError(f"commitlint did not answer within {_TIMEOUT_SECONDS} seconds.") from None
    output, errors = (data.decode(errors="replace") for data in (done.stdout, done.stderr))
    if done.returncode:
        raise SaywhyError(f"commitlint failed, so nothing was written:\n{(errors or output).strip()[:1500]}")
    return output[max(output.find("{"), 0) :]


def _major_version(top: Path) -> int:
    """Return the version that is installed, or else the one that package.json asks for, or else the newest known."""
    installed, package = top / "node_modules/@commitlint/cli/package.json", top / "package.json"
    version = read_mapping(installed).get("version") if installed.is_file() else None
    wanted = read_mapping(package).get("devDependencies") if package.is_file() else None
    number = re.search(r"\d{1,3}", str(version or (isinstance(wanted, dict) and wanted.get("@commitlint/cli"))))
    return int(number[0]) if number else CommitlintConfig({}).major_version
