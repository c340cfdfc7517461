"""`saywhy corpus`: dispatch to one of its actions."""

import argparse

from training.corpus import collect, filtering, label, rebuild, rubric, split, stats

_ACTIONS = (
    ("collect", "gather messages and diffs from GitHub or from local clones", collect.configure, collect.run),
    ("label", "mark messages in the terminal, the most uncertain first", label.configure, label.run),
    ("export", "write messages and their marks for a spreadsheet", label.configure_export, label.run_export),
    ("import", "take marks back from a spreadsheet", label.configure_import, label.run_import),
    ("rubric", "print what the marks mean", lambda _: None, lambda _: print(rubric.full_text()) or 0),
    ("split", "divide a corpus by repository into train, validation and test", split.configure, split.run),
    ("stats", "count what a corpus holds", stats.configure, stats.run),
    ("filter", "keep only the good messages", filtering.configure, filtering.run),
    ("rebuild", "fetch the commits that saywhy was trained on", rebuild.configure, rebuild.run),
    ("index", "write marks without their text, for `rebuild`", rebuild.configure_index, rebuild.run_index),
)


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(metavar="ACTION", required=True)
    for name, summary, configure_action, run_action in _ACTIONS:
        action = actions.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        configure_action(action)
        action.set_defaults(action=run_action)


def run(args: argparse.Namespace) -> int:
    return int(args.action(args))
