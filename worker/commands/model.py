"""`saywhy model list|activate|rollback`."""

import argparse
import time
from pathlib import Path

from sqlalchemy import Engine

from saywhy.render.terminal import escape_terminal
from saywhy.service.settings import Settings
from saywhy.store import models
from saywhy.store.database import open_database


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", metavar="ACTION")
    actions.add_parser("list", help="every model with its scores; * marks the active one (the default)")
    activate = actions.add_parser("activate", help="verify a model's checksum, and switch every worker to it")
    activate.add_argument("name", metavar="NAME", help="a name from the list, `shipped`, or a bundle's folder")
    actions.add_parser("rollback", help="undo the last activation")


def run(args: argparse.Namespace) -> int:
    settings = Settings.from_environment()
    database = open_database(settings)
    if args.action == "activate":
        model = models.activate(settings, database, _name_of(database, args.name))
    elif args.action == "rollback":
        model = models.rollback(settings, database)
    else:
        for model in models.listed(database):
            _describe(model)
        return 0
    print(f"{escape_terminal(model.name)} is now active.")
    return 0


def print_measures(model: models.StoredModel) -> None:
    for name, before, after in model.measures:
        print(f"    {name}: " + (f"{after:.3f}" if before is None else f"{before:.3f} -> {after:.3f}"))


def _name_of(database: Engine, given: str) -> str:
    is_known = given in (models.SHIPPED_NAME, *(model.name for model in models.listed(database)))
    return models.add(database, Path(given)) if not is_known and Path(given).is_dir() else given


def _describe(model: models.StoredModel) -> None:
    facts = [model.name, model.state]
    if model.created_at:
        facts.append(time.strftime("%Y-%m-%d %H:%M UTC", time.gmtime(model.created_at)))
    if model.parent:
        facts.append(f"from {model.parent}")
    if not model.available:
        facts.append("(files no longer kept)")
    print("*" if model.active else " ", escape_terminal("  ".join(facts)))
    if model.reason:
        print(f"    {model.reason}")
    print_measures(model)
