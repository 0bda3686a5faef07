"""Kills a training run at random moments, and compares its end with that of an undisturbed run.

python benchmarks/kills.py CORPUS [--kills=20]
"""

import argparse
import random
import re
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

import h5py
import numpy as np

from glyphvae.files import SCRATCH_PREFIX

# train.py, spending half of its time on checkpoints so that kills land inside them.
_TRAIN = """
import sys
from glyphvae.cli.train import COMMAND
from glyphvae.training import trainer
trainer.CHECKPOINT_SECONDS, trainer.CHECKPOINT_SHARE = 0, 0.5
COMMAND.main("train.py", sys.argv[1:])
"""
_SMALL_RUN = ["--preset=paper-fc", "--set=width=0.25", "--set=fonts_per_batch=8"]
_STEPS_A_KILL, _LONGEST_LIFE = 160, 5.0


def last_state(folder: Path) -> dict[str, np.ndarray]:
    """Every array of the last checkpoint, the optimiser's included."""
    newest = max((folder / "checkpoints").glob("step-*.keras"))
    with zipfile.ZipFile(newest) as archive, h5py.File(archive.open("model.weights.h5")) as file:
        names = []
        file.visit(names.append)
        return {name: file[name][()] for name in names if isinstance(file[name], h5py.Dataset)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("--kills", type=int, default=20)
    options, rng = parser.parse_args(), random.Random(0)
    with tempfile.TemporaryDirectory() as scratch:
        calm, killed = Path(scratch) / "calm", Path(scratch) / "killed"

        def command(folder: Path) -> list[str]:
            flags = [f"--data={options.corpus}", f"--steps={_STEPS_A_KILL * options.kills}"]
            return [sys.executable, "-c", _TRAIN, *_SMALL_RUN, *flags, f"--model_dir={folder}"]

        print("| kill | resumed from step | seconds lived | in a write |\n|" + " --- |" * 4)
        for kill in range(1, options.kills + 1):
            with subprocess.Popen(command(killed), stderr=subprocess.PIPE, text=True) as run:
                said = ""
                while "Training" not in said and run.poll() is None:
                    said += run.stderr.readline()
                time.sleep(life := rng.uniform(0, _LONGEST_LIFE))
                if run.poll() is not None:
                    raise SystemExit(f"the run ended before kill {kill}:\n{said}")
                run.kill()
            resumed = re.search(r"from step (\d+)", said)
            torn = "yes" if any(killed.rglob(f"{SCRATCH_PREFIX}*")) else "no"
            print(f"| {kill} | {resumed[1] if resumed else 'none'} | {life:.1f} | {torn} |")
        for folder in (killed, calm):
            subprocess.run(command(folder), check=True, capture_output=True)
        ours, theirs = last_state(killed), last_state(calm)
    if differing := [name for name in theirs if not np.array_equal(ours[name], theirs[name])]:
        raise SystemExit(f"{len(differing)} of {len(theirs)} arrays differ")
    print(f"All {len(theirs)} arrays of weights and optimiser state are identical.")


if __name__ == "__main__":
    main()
