"""The labelling screen."""

from prompt_toolkit import Application
from prompt_toolkit.filters import Condition
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.layout import ConditionalContainer, Dimension, FormattedTextControl, HSplit, Layout, Window
from wcwidth import wrap

from saywhy.errors import SaywhyError
from saywhy.render.markdown import shorten
from saywhy.render.terminal import escape_terminal
from training.corpus import rubric
from training.corpus.session import Session

_KEYS = " 0-3 mark   s skip   u undo   ↑↓ scroll   ? whole rubric   q quit"
_LONGEST_SHOWN = 20_000
"""This applies to the message and to the diff, which are laid out again at each key."""
_MOST_FILES = 30
_DIFF_STYLES = {"+": "ansigreen", "-": "ansired", "@": "ansicyan", "d": "bold"}


class Screen:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._top = 0
        self._rubric_open = False
        self._page = Window(
            FormattedTextControl(self._page_text), height=Dimension(preferred=1), always_hide_cursor=True
        )
        asking = Condition(lambda: session.current is not None and not self._rubric_open)
        rows = [
            Window(FormattedTextControl(self._title), height=1, style="reverse"),
            self._page,
            ConditionalContainer(
                HSplit(
                    [
                        Window(char="─", height=1),
                        Window(FormattedTextControl(self._question), dont_extend_height=True),
                    ]
                ),
                asking,
            ),
            Window(FormattedTextControl(_KEYS), height=1, style="reverse"),
        ]
        self._app: Application[None] = Application(
            Layout(HSplit(rows)), key_bindings=self._bindings(), full_screen=True
        )

    def run(self) -> None:
        self._app.run()

    def _bindings(self) -> KeyBindings:
        keys = KeyBindings()
        for key in (*"0123yYnNsSuU", "backspace"):
            keys.add(key)(self._edit)
        for key, lines in {"up": -1, "k": -1, "down": 1, "j": 1, "pageup": -10, "pagedown": 10}.items():

            def scroll(_: KeyPressEvent, lines: int = lines) -> None:
                self._top = max(0, self._top + lines)

            keys.add(key)(scroll)

        @keys.add("?")
        def toggle_rubric(_: KeyPressEvent) -> None:
            self._rubric_open, self._top = not self._rubric_open, 0

        for key in ("q", "Q", "c-c", "c-d"):
            keys.add(key)(lambda event: event.app.exit())
        return keys

    def _edit(self, event: KeyPressEvent) -> None:
        session, key = self._session, event.data.lower()
        if self._rubric_open:  # The rubric covers the message, so this key only closes the rubric.
            self._rubric_open, self._top = False, 0
            return
        position = session.position
        try:
            if key.isdigit():
                session.answer(int(key))
            elif key in "yn":
                if session.question.mark == "routine":
                    session.answer(int(key == "y"))
            elif key == "s":
                session.skip()
            else:
                session.undo()
        except SaywhyError as error:
            event.app.exit(exception=error)
        if session.position != position:
            self._top = 0

    def _title(self) -> str:
        session = self._session
        saved = f"{session.saved} saved to {escape_terminal(session.labels.path.name)}"
        if (record := session.current) is None:
            return f" Done · {saved}"
        origin = escape_terminal(f"{record.repo or ''} {(record.sha or '')[:7]}".strip())
        return " " + " · ".join(filter(None, [f"{session.position + 1} of {len(session.queue)}", saved, origin]))

    def _page_text(self) -> StyleAndTextTuples:
        record = self._session.current
        if self._rubric_open:
            lines = [("", line) for line in self._wrapped(rubric.full_text())]
        elif record is None:
            lines = [("", " That was the last one. Press q to leave, or u to go back.")]
        else:
            subject, _, body = shorten(record.message.strip(), _LONGEST_SHOWN).partition("\n")
            lines = [("bold", line) for line in self._wrapped(subject)]
            lines += [("", line) for line in self._wrapped(body)]
            if self._session.shows_diff:
                lines += [("", ""), *self._diff_lines(record.diff or "This commit changes no file.")]
        lines.insert(0, ("", ""))
        height = max(2, self._app.output.get_size().rows - 2 - self._question_height())
        self._top = min(self._top, max(0, len(lines) - height))
        shown = lines[self._top : self._top + height]
        if (below := len(lines) - self._top - height) > 0:
            shown[-1] = ("italic", f" ↓ {below + 1} more lines")
        return [(style, f"{line}\n") for style, line in shown]

    def _diff_lines(self, diff: str) -> list[tuple[str, str]]:
        """Return a list of the files, and then the hunks. Long lines are cut at the edge of the screen."""
        change = self._session.current and self._session.current.change()
        lines = [("italic", f"{file.path}  +{file.added} -{file.removed}") for file in (change or ())[:_MOST_FILES]]
        lines += [(_DIFF_STYLES.get(line[:1], ""), line) for line in ["", *shorten(diff, _LONGEST_SHOWN).splitlines()]]
        return [(style, f" {escape_terminal(line.expandtabs(4))}") for style, line in lines]

    def _question_height(self) -> int:
        if self._rubric_open or self._session.current is None:
            return 0
        return 2 + sum(fragment[1].count("\n") for fragment in self._question())

    def _question(self) -> StyleAndTextTuples:
        session = self._session
        marks: StyleAndTextTuples = []
        for index, question in enumerate(session.questions):
            given = session.answers[index] if index < len(session.answers) else "_"
            style = "reverse bold" if question is session.question else ""
            marks += [("", " "), (style, f" {question.mark} {given} ")]
        levels = self._wrapped("\n".join(rubric.describe(session.question)), indent="   ")
        return [*marks, ("bold", f"\n {session.question.asks}\n"), ("", "\n".join(levels))]

    def _wrapped(self, text: str, indent: str = "") -> list[str]:
        width = max(10, self._app.output.get_size().columns - 2)
        return [
            f" {piece}"
            for line in text.splitlines()
            for piece in wrap(escape_terminal(line.expandtabs(4)), width, subsequent_indent=indent) or [""]
        ]
