"""`saywhy train`: train a model of the catalogue on labelled files, and export its bundle."""

import argparse
import hashlib
import logging
import math
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

from saywhy.classifier.bundle import read_manifest
from saywhy.cli.arguments import positive, whole_number
from saywhy.errors import SaywhyError
from saywhy.render.progress import meter
from training.corpus.records import read_records
from training.extra import import_training_stack
from training.models.catalogue import CHANGE_MODEL, DEFAULT_MODEL, FAMILIES, MODELS, Recipe, recipe_for
from training.models.ulmfit import options as ulmfit_options

if TYPE_CHECKING:
    from training.fit.fitting import Progress
    from training.models.job import TrainingJob

_EXAMPLES_FOR_A_COPY = 6


def _number(kind: Callable[[str], Any], wanted: str, allowed: Callable[[Any], bool]) -> Callable[[str], Any]:
    def number(text: str) -> Any:
        if not allowed(value := kind(text)):
            raise argparse.ArgumentTypeError(f"{text!r} is not {wanted}")
        return value

    return number


_share = _number(float, "a share from 0 up to 1", lambda value: 0 <= value < 1)
_rate = _number(float, "a number above 0", lambda value: 0 < value < math.inf)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "model", nargs="?", default=DEFAULT_MODEL, help="a name from --list, hf://OWNER/NAME, or an encoder's folder"
    )
    parser.add_argument("--list", action="store_true", help="list the models")
    parser.add_argument("--out", type=Path, metavar="DIR", help="where the bundle goes (runs/MODEL)")
    parser.add_argument(
        "--checkpoints", type=Path, metavar="DIR", help="keep checkpoints here (else beside --out, until the export)"
    )
    add_training_options(parser)
    others = parser.add_argument_group("distillation", "each DIR is a bundle")
    others.add_argument("--start", type=Path, metavar="DIR", help="go on from this model's weights and tokenizer")
    others.add_argument(
        "--keep", type=_share, default=0.0, metavar="SHARE", help="average this much of --start into the result"
    )
    others.add_argument("--narrow", type=positive, metavar="N", help="prune each feed-forward layer to N units")
    others.add_argument(
        "--teacher", type=Path, nargs="+", action="extend", default=[], metavar="DIR",
        help="also learn these models' answers, on --data and --unlabelled",
    )  # fmt: skip


def add_training_options(parser: argparse.ArgumentParser) -> None:
    files: dict[str, Any] = {"nargs": "+", "action": "extend", "default": [], "metavar": "FILE"}

    data = parser.add_argument_group("data", "JSON Lines or CSV: `message` and its marks, or `text` and `label`")
    data.add_argument("--data", **files, help="to train on; a `split` field is obeyed")
    data.add_argument("--validation", **files, help="for early stopping, calibration and thresholds")
    data.add_argument("--unlabelled", **files, help="more text, for the vocabulary, a teacher or ULMFiT")
    data.add_argument(
        "--holdout", type=_share, default=0.2, metavar="SHARE", help="of --data, if nothing else validates (0.2)"
    )
    data.add_argument("--language", metavar="CODE", help="only the examples with this `lang`")
    data.add_argument("--limit", type=positive, metavar="N", help="a random N of --data")
    data.add_argument(
        "--augment", type=whole_number(0, 999_999), default=0, metavar="N", help="add N noisy copies of each example"
    )
    data.add_argument("--sentences", **files, help="padding and real reasons, to add to copies of the examples")

    recipe = parser.add_argument_group("training", "each model has its own defaults")
    recipe.add_argument("--epochs", type=positive, metavar="N", help="at most")
    recipe.add_argument(
        "--patience", type=positive, default=2, metavar="N", help="stop after N epochs with no gain (2)"
    )
    recipe.add_argument("--rate", type=_rate, help="the highest learning rate")
    recipe.add_argument("--batch-size", type=positive, metavar="N")
    recipe.add_argument("--dropout", type=_share, metavar="SHARE")
    recipe.add_argument("--balance", action=argparse.BooleanOptionalAction, help="weigh rare answers up")
    recipe.add_argument("--sharp", action=argparse.BooleanOptionalAction, help="aim at 0 and 1 for the clear marks")
    recipe.add_argument("--quantise", action=argparse.BooleanOptionalAction, help="export int8, not float32")
    recipe.add_argument("--vocabulary", type=positive, metavar="N", help="keep this many tokens")
    recipe.add_argument("--train-embeddings", action="store_true", help="of a pretrained encoder too")
    recipe.add_argument("--precision", choices=("auto", "float32", "mixed_bfloat16", "mixed_float16"), default="auto")
    recipe.add_argument("--seed", type=whole_number(0, 999_999), default=0, metavar="N")
    ulmfit_options.configure(parser.add_argument_group("ulmfit"))


def run(args: argparse.Namespace) -> int:
    if args.list:
        for name, recipe in MODELS.items():
            print(f"{name:29}{recipe.summary}")
        print(f"{'hf://OWNER/NAME':29}any Hugging Face encoder that keras-nlp can load")
        return 0
    if args.model == CHANGE_MODEL:
        from training.commands import train_change

        with shown_progress() as report:
            return train_change.run(args, _recipe(args), report)
    if (args.start or args.narrow) and recipe_for(args.model).kind != "pretrained":
        raise SaywhyError(f"--start and --narrow take a pretrained encoder, and {args.model} is not one")
    if args.start and (args.dropout is not None or args.vocabulary):
        raise SaywhyError("--start keeps the bundle's dropout and vocabulary; leave out --dropout and --vocabulary")
    if args.keep and not args.start:
        raise SaywhyError("--keep goes with --start")
    parents = {"start": read_manifest(args.start).name, "keep": args.keep} if args.start else {}
    teachers = {"teachers": [read_manifest(teacher).name for teacher in args.teacher]} if args.teacher else {}
    job = replace(job_from(args), start=args.start, keep=args.keep, pruned_width=args.narrow)

    from training.datasets.distillation import with_teacher_targets
    from training.datasets.splits import with_copies
    from training.export import exporter
    from training.export.bundle_folder import check_destination
    from training.fit import devices, trainer
    from training.fit.fitting import Run, TrainingFailed

    out = (args.out or Path("runs", job.name)).resolve()
    check_destination(out)
    # Each run has its own folder, so that only a run with the same settings and data resumes from it.
    run_name = fingerprint(job, args.augment, parents, teachers)
    checkpoints = (args.checkpoints or out.with_name(f"{out.name}.checkpoints")) / run_name
    try:
        checkpoints.mkdir(parents=True, exist_ok=True)
        with devices.prepared(args.precision) as precision, shown_progress() as report:
            examples = job.training
            if args.teacher:
                examples = with_teacher_targets(examples + job.unlabelled, args.teacher, checkpoints)
            job = replace(job, training=with_copies(examples, args.augment, args.seed))
            print(f"Training {job.name} on {len(job.training):,} examples, in {precision}.", file=sys.stderr)
            model, history = trainer.train(replace(job, run=Run(args.seed, checkpoints, report)))
        facts = {"examples": len(job.training), "seed": args.seed, "precision": precision}
        facts |= {name: getattr(job.recipe, name) for name in ("epochs", "rate", "batch_size", "balance", "sharp")}
        facts |= {"language": args.language and args.language.lower(), **parents, **teachers}
        facts["history"] = asdict(history)
        manifest = exporter.export(
            model, job.validation, out, name=job.name, training=facts, quantise=job.recipe.quantise
        )
    except TrainingFailed as failure:
        shutil.rmtree(checkpoints)
        _remove_if_empty(checkpoints.parent)
        print(f"saywhy: {failure}", file=sys.stderr)
        return 1
    except OSError as error:
        raise SaywhyError(f"cannot write {error.filename or out}: {error.strerror}") from None
    if not args.checkpoints:
        shutil.rmtree(checkpoints)
        _remove_if_empty(checkpoints.parent)
    print(f"{manifest.name} is in {out}, after {history.seconds:.0f} s of training.")
    _print_scores(manifest.scores["validation"])
    return 0


def job_from(args: argparse.Namespace) -> "TrainingJob":
    """Read the files and build the job. Mistakes are reported before the slow import of TensorFlow."""
    recipe = _recipe(args)
    if recipe.kind not in FAMILIES:
        raise SaywhyError(f"{args.model} is not a classifier of texts")
    if not args.data:
        raise SaywhyError("give labelled examples with --data FILE; `saywhy corpus rebuild` makes ours")

    from training.datasets.examples import to_examples, without_targets
    from training.datasets.padding import copies_with_sentences
    from training.datasets.splits import read_examples

    training, validation = read_examples(
        args.data, args.validation, holdout=args.holdout, limit=args.limit, language=args.language, seed=args.seed
    )
    if args.sentences:
        sentences = list(chain.from_iterable(map(read_records, args.sentences)))
        copies = copies_with_sentences(training.records, sentences, len(training) // _EXAMPLES_FOR_A_COPY, args.seed)
        training += to_examples(copies, training.outputs)
    if recipe.sharp:
        training, validation = training.sharpened(), validation.sharpened()
    unlabelled = without_targets(chain.from_iterable(map(read_records, args.unlabelled)), training.outputs)
    import_training_stack()

    from training.fit.fitting import Run
    from training.models.job import TrainingJob

    return TrainingJob(
        Path(args.model).name,
        recipe,
        training,
        validation,
        unlabelled,
        Run(args.seed),
        args.patience,
        args.train_embeddings,
        {name: getattr(args, name) for name in ulmfit_options.Options._fields},
    )


@contextmanager
def shown_progress() -> Iterator[Callable[["Progress"], None]]:
    """Show the trainer's log and progress, as a bar on a terminal and as occasional lines elsewhere."""
    logger = logging.getLogger("training")
    with meter() as bar:

        def report(progress: "Progress") -> None:
            text = f"{progress.stage}: step {progress.done:,} of {progress.total:,}, loss {progress.loss:.4f}"
            bar.show(progress.done, text, total=progress.total)

        shown = logging.StreamHandler()  # made here, so that it prints above the bar
        logger.addHandler(shown)
        logger.setLevel(logging.INFO)
        logger.propagate = False
        try:
            yield report
        finally:
            logger.removeHandler(shown)
            logger.propagate = True


def fingerprint(job: "TrainingJob", *more: object) -> str:
    """Return a digest that differs between any two jobs that would train different models."""
    settings = (job.recipe, job.run.seed, job.patience, job.train_embeddings, job.options, job.pruned_width, more)
    digest = hashlib.sha256(repr(settings).encode())
    for examples in (job.training, job.validation, job.unlabelled):
        digest.update(repr(examples.texts).encode() + examples.targets.tobytes())
    return digest.hexdigest()[:16]


def _recipe(args: argparse.Namespace) -> Recipe:
    given = {name: value for name, value in vars(args).items() if name in Recipe._fields and value is not None}
    return recipe_for(args.model)._replace(**given)


def _remove_if_empty(folder: Path) -> None:
    if not any(folder.iterdir()):
        folder.rmdir()


def _print_scores(scores: dict[str, Any]) -> None:
    print(
        "On {examples:,} validation examples: accuracy {accuracy:.3f}, precision {precision:.3f}, "
        "recall {recall:.3f}, F1 {f1:.3f}, macro-F1 {macro_f1:.3f}".format_map(scores)
    )
    for strictness, rates in scores.items():
        if isinstance(rates, dict):
            print(f"  {strictness}: {rates['false_alarms']:.1%} false alarms, {rates['caught']:.1%} caught")
