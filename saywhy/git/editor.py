"""What an author types into git's editor. It stays on disk until it is part of a commit."""

import shutil
import signal
import subprocess
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from saywhy import git
from saywhy.core.commit import Commit
from saywhy.core.message import strip_editor_file
from saywhy.errors import SaywhyError

_COMMENT_CHARACTERS = "#;@!$%^&|:"


class Drafts:
    def __init__(self) -> None:
        self._folder = Path(git.git("rev-parse", "--path-format=absolute", "--git-path", "saywhy-drafts"))
        self._configured = git.comment_prefix()

    def saved(self, commit: Commit) -> str | None:
        """What was last saved in the editor for this commit, without comments."""
        path = self._path(commit)
        if not path.is_file():
            return None
        try:
            text = path.read_text(encoding="utf-8-sig")
        except UnicodeDecodeError:
            raise SaywhyError(f"{path} is not UTF-8 text. Save it as UTF-8, and run saywhy fix again.") from None
        return git.git("stripspace", input=strip_editor_file(text, self._comment(commit))) or None

    def edit(self, commit: Commit, text: str, notes: Sequence[str]) -> str | None:
        """Open the editor on the text, with the notes as comments. None if it fails or the text is emptied."""
        comment, path = self._comment(commit), self._path(commit)
        lines = [*notes, "", f"Lines that start with '{comment}' are dropped. An empty message changes nothing."]
        editor = git.git("var", "GIT_EDITOR")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"{text}\n\n" + "".join(f"{comment} {line}".rstrip() + "\n" for line in lines), "utf-8")
        # As under git, Ctrl-C belongs to the editor while it is open.
        handler = signal.signal(signal.SIGINT, lambda *_: None)
        try:
            failed = subprocess.run(["sh", "-c", f'{editor} "$@"', editor, path], check=False).returncode
        finally:
            signal.signal(signal.SIGINT, handler)
        return None if failed else self.saved(commit)

    def follow(self, shas: Mapping[str, str], used: Collection[str]) -> None:
        """After a rewrite, drop the drafts that were used, and hand the others to their commits' new versions."""
        for folder in list(self._folder.glob("*")):
            if folder.name in used:
                shutil.rmtree(folder)
            elif folder.name in shas:
                shutil.move(folder, folder.with_name(shas[folder.name]))

    def _path(self, commit: Commit) -> Path:
        return self._folder / str(commit.sha) / "COMMIT_EDITMSG"  # editors know this name

    def _comment(self, commit: Commit) -> str:
        """A prefix that starts no line of the stored message, where `#12 …` is text."""
        prefixes = [*[self._configured] * (self._configured != "auto"), *_COMMENT_CHARACTERS]
        return next((prefix for prefix in prefixes if f"\n{prefix}" not in f"\n{commit.message}"), "#saywhy:")
