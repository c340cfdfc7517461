"""`saywhy doctor`: check an installation, and say how to fix what is wrong."""

import argparse
import itertools

from bot.doctor.diagnosis import Diagnosis
from bot.doctor.github import examine_app
from bot.doctor.services import examine_services
from saywhy.render.terminal import escape_terminal, styled
from saywhy.service.settings import Settings

_COLOURS = {"ok": "green", "warning": "yellow", "FAILED": "red", "skipped": "dim"}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Run it with the server's settings. It exits 1 if a check fails."


def run(args: argparse.Namespace) -> int:
    settings = Settings.from_environment()
    failed = []
    for diagnosis in itertools.chain(examine_app(settings), examine_services(settings)):
        _show(diagnosis)
        if diagnosis.state == "FAILED":
            failed.append(diagnosis.check)
    print(f"\nTo fix: {', '.join(failed)}." if failed else "\nNo check failed.")
    return 1 if failed else 0


def _show(diagnosis: Diagnosis) -> None:
    state = styled(f"{diagnosis.state:8}", _COLOURS[diagnosis.state])
    print(f"{state}{diagnosis.check:13}{escape_terminal(diagnosis.found)}", flush=True)
    if diagnosis.remedy:
        print(f"{'':21}{escape_terminal(diagnosis.remedy)}")
