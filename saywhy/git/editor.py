"""Open messages in git's editor, and keep each draft on disk until it is part of a commit."""

import shutil
import signal
import subprocess
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from saywhy import git
from saywhy.core.commit import Commit
from saywhy.core.message import strip_editor_file
from saywhy.errors import SaywhyError
from saywhy.git.message_file import message_settings, unused_comment_prefix

_COMMENT_FILE = "comment-prefix"


class Drafts:
    def __init__(self) -> None:
        self._folder = Path(git.git("rev-parse", "--path-format=absolute", "--git-path", "saywhy-drafts"))
        self._configured = message_settings().comment

    def saved(self, commit: Commit) -> str | None:
        """Return what was last saved in the editor for this commit, without comments."""
        path = self._path(commit)
        if not path.is_file():
            return None
        try:
            text = path.read_text(encoding="utf-8-sig")
        except UnicodeDecodeError:
            raise SaywhyError(f"{path} is not UTF-8 text. Save it as UTF-8, and run saywhy fix again.") from None
        recorded = path.with_name(_COMMENT_FILE)
        comment = recorded.read_text("utf-8") if recorded.is_file() else self._comment(commit.message)
        return git.git("stripspace", input=strip_editor_file(text, comment)) or None

    def edit(self, commit: Commit, text: str, notes: Sequence[str]) -> str | None:
        """Open the editor on the text, with the notes as comments. Return None if it fails or the text is emptied."""
        comment, path = self._comment(f"{commit.message}\n{text}"), self._path(commit)
        lines = [*notes, "", f"Lines that start with '{comment}' are dropped. An empty message changes nothing."]
        editor = git.git("var", "GIT_EDITOR")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"{text}\n\n" + "".join(f"{comment} {line}".rstrip() + "\n" for line in lines), "utf-8")
        path.with_name(_COMMENT_FILE).write_text(comment, "utf-8")
        # Git runs an alias as it runs an editor, with its own shell, which on Windows need not be on the PATH.
        command = ["git", "-c", f"alias.saywhy-editor=!{editor}", "saywhy-editor", path.as_posix()]
        # Leave Ctrl-C to the editor while it is open, as git does.
        handler = signal.signal(signal.SIGINT, lambda *_: None)
        try:
            failed = subprocess.run(command, check=False).returncode
        finally:
            signal.signal(signal.SIGINT, handler)
        return None if failed else self.saved(commit)

    def follow(self, shas: Mapping[str, str], used: Collection[str]) -> None:
        """After a rewrite, delete the drafts that were used, and move the others to their commits' new hashes."""
        for folder in list(self._folder.glob("*")):
            if folder.name in used:
                shutil.rmtree(folder)
            elif folder.name in shas:
                shutil.move(folder, folder.with_name(shas[folder.name]))

    def _path(self, commit: Commit) -> Path:
        return self._folder / str(commit.sha) / "COMMIT_EDITMSG"  # Editors recognise a commit message by this name.

    def _comment(self, text: str) -> str:
        return unused_comment_prefix(text, self._configured)
