"""`saywhy evaluate`: score a bundle on labelled files, or run the degradation test on a model."""

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from saywhy.cli.arguments import positive, whole_number
from saywhy.errors import SaywhyError
from training.commands import train
from training.corpus.records import SPLITS, read_records
from training.extra import require_extra

if TYPE_CHECKING:
    from training.datasets.examples import Examples

SIZES = (10_000, 5_000, 1_000)
RUNS = 5
_ALSO_FOR_A_BUNDLE = ("data", "language")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="*", metavar="FILE", help="labelled examples to score on (else --data)")
    parser.add_argument("--model", type=Path, metavar="DIR", help="the bundle (the shipped one)")
    parser.add_argument("--split", choices=SPLITS, help="of a file that has several (test)")
    parser.add_argument("--top", type=whole_number(), default=10, metavar="N", help="list the N worst mistakes (10)")
    parser.add_argument("--out", type=Path, metavar="DIR", help="write the plots and the results as JSON there")
    parser.add_argument("--format", choices=("text", "json"), default="text")
    _add_degradation_options(parser)


def _add_degradation_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("degradation test", "the options of `saywhy train`, below, apply to it")
    group.add_argument("--degradation", metavar="MODEL", help="train MODEL on ever fewer examples of --data")
    group.add_argument("--sizes", type=positive, nargs="+", default=SIZES, metavar="N", help="(10000 5000 1000)")
    group.add_argument("--runs", type=positive, default=RUNS, metavar="N", help=f"of each size ({RUNS})")
    group.add_argument(
        "--published", type=_point, nargs="+", default=(), metavar="N=PERCENT", help="accuracies to plot beside"
    )
    train.add_training_options(parser)


def run(args: argparse.Namespace) -> int:
    if not args.files and not args.data:
        raise SaywhyError("give a file of labelled examples")
    if args.out or args.degradation:
        require_extra("matplotlib", "sklearn")
    try:
        output = _degradation(args) if args.degradation else _bundle(args)
    except OSError as error:
        raise SaywhyError(f"cannot write {error.filename or args.out}: {error.strerror}") from None
    print(output)
    return 0


def _bundle(args: argparse.Namespace) -> str:
    from saywhy.classifier import load_classifier
    from training.evaluation.report import report
    from training.evaluation.text import as_json, report_text

    defaults = argparse.ArgumentParser()
    _add_degradation_options(defaults)
    for name, default in vars(defaults.parse_args([])).items():
        if name not in _ALSO_FOR_A_BUNDLE and getattr(args, name) != default:
            raise SaywhyError(f"--{name.replace('_', '-')} goes with --degradation")
    classifier = load_classifier(args.model)
    examples = _examples(args.files + args.data, classifier.outputs, args.split, args.language)
    results, probabilities = report(classifier, examples, args.top)
    if args.out:
        from training.evaluation.plots import plot_report

        args.out.mkdir(parents=True, exist_ok=True)
        (args.out / "report.json").write_text(as_json(results) + "\n")
        plot_report(results, examples, probabilities, args.out)
    return as_json(results) if args.format == "json" else report_text(results)


def _degradation(args: argparse.Namespace) -> str:
    if args.model:
        raise SaywhyError("--degradation trains its own models; leave out --model")
    job = train.job_from(argparse.Namespace(**vars(args) | {"model": args.degradation}))
    if max(args.sizes) > len(job.training):
        raise SaywhyError(f"there are {len(job.training):,} examples to train on; give --sizes of that or fewer")
    test = _examples(args.files or args.data, job.training.outputs, args.split, args.language)
    if set(test.texts) <= set(job.training.texts) or not (args.files or test.records[0].split):
        raise SaywhyError("give a FILE of other examples to score on, or --data with rows whose `split` is test")

    from dataclasses import replace

    from training.evaluation.degradation import Study
    from training.evaluation.plots import plot_degradation
    from training.evaluation.text import as_json, degradation_text
    from training.fit import devices

    out = args.out or Path("runs", "degradation")
    out.mkdir(parents=True, exist_ok=True)
    study = Study(out, test)
    with devices.prepared(args.precision), train.shown_progress() as progress:
        job = replace(job, run=replace(job.run, report=progress))
        study.run(job, train.fingerprint(job), args.sizes, args.runs, args.augment)
    rows = study.rows()
    plot_degradation(rows, args.published, out)
    return as_json(rows) if args.format == "json" else degradation_text(rows)


def _examples(paths: Sequence[str], outputs: Sequence[str], split: str | None, language: str | None) -> "Examples":
    from training.datasets.examples import MARK_OUTPUTS, to_examples

    parts = []
    for path in paths:
        records = list(read_records(path))
        wanted = "the marks `what` and `why`" if tuple(outputs) == MARK_OUTPUTS else "a `label`"
        if language:
            records = [record for record in records if record.lang == language.lower()]
            wanted = f"the `lang` {language} and {wanted}"
        if split or len({record.split for record in records}) > 1:
            records = [record for record in records if record.split == (split or "test")]
            wanted = f"the `split` {split or 'test'} and {wanted}"
        parts.append(to_examples(records, outputs))
        if not len(parts[-1]):
            raise SaywhyError(f"no record of {path} has {wanted}")
    return sum(parts[1:], parts[0])


def _point(text: str) -> tuple[int, float]:
    size, _, accuracy = text.partition("=")
    try:
        return int(size), float(accuracy.removesuffix("%"))
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not like 5000=72.23") from None
