import argparse
import tempfile
from pathlib import Path

from tests.faults import trials
from tests.faults.rig import COLUMNS, Rig

parser = argparse.ArgumentParser(prog="python -m tests.faults", description="Run the fault trials at full size.")
parser.add_argument("--only", choices=COLUMNS)
only = parser.parse_args().only

for column in [only] if only else COLUMNS:
    folder = Path(tempfile.mkdtemp(prefix=f"saywhy-faults-{column}-"))
    print(f"{column} (the log is {folder / 'stderr'})", flush=True)
    # Longer than the worker waits for an answer, so that the time-outs are its own.
    with Rig(folder, column, fault_seconds=5, hang_seconds=20, throttled_writes=2) as rig:
        for trial in (
            lambda: trials.storm(rig, pulls=200, installations=20, rounds=2),
            lambda: trials.standing_limits(rig, pushes=12, rebases=22),
            lambda: trials.flood(rig, pulls=300),
            lambda: trials.poison(rig),
        ):
            for name, figure in trial().items():
                print(f"  {figure:>6,}  {name}", flush=True)
