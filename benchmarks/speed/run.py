"""Times completion, the flow model, training, preparing and serving, with peak memory.

python benchmarks/speed/run.py GROUP... [--fonts=DIR] [--reference=DIR] [--model=FILE]
"""

import argparse
import functools
import itertools
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from timing import process

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parent))

from held_out import held_out_fonts, keep_only  # noqa: E402

from glyphvae.corpus.prepare import find_fonts  # noqa: E402

EXAMPLE = HERE.parents[1] / "examples" / "Partial.ttf"
light = functools.partial(process, HERE / "font_jobs.py")
ours = functools.partial(process, HERE / "keras_jobs.py")
pytorch = functools.partial(process, HERE / "torch_jobs.py")
command = functools.partial(process, "-m", "glyphvae")
Row = tuple[str, float, dict, str]
# Each group, and the option that it needs.
GROUPS = {
    "cold": None,
    "warm": "fonts",
    "flow": "reference",
    "paper": "fonts",
    "default": "fonts",
    "prepare": "fonts",
    "serving": None,
}


class Benchmark:
    """Each group yields rows: the work, its seconds, its process, and a comparison."""

    def __init__(self, options: argparse.Namespace, scratch: Path) -> None:
        self.fonts, self.many, self.reference = options.fonts, options.many, options.reference
        self.model, self.scratch, self.corpus = options.model, scratch, scratch / "corpus"
        self.completing = "--force", *[f"--model={self.model}"] * bool(self.model)

    @functools.cached_property
    def preparing(self) -> dict:
        return command("prepare", self.fonts, f"--out={self.corpus}")

    @functools.cached_property
    def importing(self) -> dict:
        return _typical(lambda: process("-c", "import tensorflow, keras"))

    def cold(self) -> Iterator[Row]:
        folder, flags = self.scratch, (f"--out={self.scratch / 'full.ttf'}", *self.completing)
        yield "`import tensorflow, keras`", self.importing["wall"], self.importing, ""
        run = _typical(lambda: command("complete", EXAMPLE, *flags))
        yield "`glyphvae complete`", *self._in_imports(run)
        for suffix in (".ttf", ".jpg"):
            (folder / "bad").with_suffix(suffix).write_bytes(b"neither a font nor a picture")
        for work, arguments, status in (
            ("`--help`", ["--help"], 0),
            ("refusing a bad font", [folder / "bad.ttf", *flags], 1),
            ("refusing a bad picture", [folder / "bad.jpg", "--text=Ha", *flags], 1),
        ):
            run = _typical(functools.partial(command, "complete", *arguments, status=status))
            yield work, run["wall"], run, ""

    def warm(self) -> Iterator[Row]:
        folder, fonts = self.scratch, list(held_out_fonts(self.fonts, "test"))[::16]
        sources = [keep_only(path, "Handglov", folder / f"{path.stem}.ttf") for path in fonts]
        run = light("complete_warm", folder, self.model, *sources)
        work = f"`glyphvae.complete` and `save`, {len(sources) - 1} fonts"
        yield work, run["seconds"], run, f"slowest {run['slowest']:.2f} s"

    def flow(self) -> Iterator[Row]:
        (folder := self.scratch / "flow").mkdir()
        process(HERE / "flow_weights.py", folder, self.reference, EXAMPLE)
        baseline, run = pytorch("draw_flow", folder, self.reference), light("draw_flow", folder)
        theirs, drawn = (np.load(folder / f"{side}.npy") for side in ("theirs", "ours"))
        moved = np.sqrt(np.mean((drawn - theirs) ** 2)) / theirs.std()
        overlap = ((drawn > 0) & (theirs > 0)).sum() / ((drawn > 0) | (theirs > 0)).sum()
        work = f"{len(drawn)} glyphs"
        yield (
            f"PyTorch, {work}",
            baseline["seconds"],
            baseline,
            f"in batches of {baseline['batch']}",
        )
        remark = f"; fields move by {moved:.1%}, and ink overlaps by {overlap:.1%}"
        yield f"`flow`, {work}", *_against(baseline, run, remark)
        run = _typical(lambda: light("draw_latin", folder, EXAMPLE))
        yield f"`flow`, a cold process that draws {run['glyphs']} glyphs", *self._in_imports(run)

    def prepare(self) -> Iterator[Row]:
        files, links = find_fonts(self.fonts), self.scratch / "links"
        links.mkdir()
        for number, path in zip(range(self.many), itertools.cycle(files)):
            (links / f"{number}{path.suffix}").symlink_to(path.resolve())
        large = command("prepare", links, f"--out={self.scratch / 'large'}")
        shutil.rmtree(self.scratch / "large")
        for count, run in ((len(files), self.preparing), (self.many, large)):
            yield (
                f"`prepare`, {count:,} fonts",
                run["wall"],
                run,
                f"{count / run['wall']:.0f} a second",
            )

    def paper(self) -> Iterator[Row]:
        folder = self.scratch
        ours("write_paper", folder, self._prepared())
        baseline, run = pytorch("complete_paper", folder), light("draw_capitals", folder)
        gap = np.abs(np.load(folder / "torch.npy") - np.load(folder / "keras.npy")).max()
        if gap > 1e-4:
            raise SystemExit(f"the two paper models differ by {gap}")
        yield "PyTorch, 26 glyphs", baseline["seconds"], baseline, ""
        yield "`paper`, 26 glyphs", *_against(baseline, run, f"; pixels within {gap:.0e}")
        baseline = pytorch("train_paper", folder)
        yield "PyTorch, a step of one font", baseline["seconds"], baseline, ""
        run = ours("train_paper", folder)
        gap = np.abs(np.divide(run["losses"], baseline["losses"])[:2] - 1).max()
        remark = f"; loss within {gap:.0e} before and after the first"
        yield "`paper`, a step of one font", *_against(baseline, run, remark)

    def default(self) -> Iterator[Row]:
        for precision in ("auto", "float32"):
            run = ours("train_default", self._prepared(), precision)
            work = f"`default`, a step in {run['dtype']}"
            yield work, run["seconds"], run, f"input wait {run['wait']:.1%}"

    def serving(self) -> Iterator[Row]:
        command("export", f"--out={self.scratch / 'served'}")
        for size in (1, 64):
            baseline = ours("serve_batch", EXAMPLE, size)
            run = ours("serve_batch", EXAMPLE, size, self.scratch / "served" / "1")
            yield f"in process, batch of {size}", baseline["seconds"], baseline, ""
            yield f"SavedModel, batch of {size}", *_against(baseline, run)

    def _prepared(self) -> Path:
        assert self.preparing
        return self.corpus

    def _in_imports(self, run: dict) -> tuple[float, dict, str]:
        return run["wall"], run, f"{run['wall'] / self.importing['wall']:.2f} imports"


def _against(baseline: dict, run: dict, remark: str = "") -> tuple[float, dict, str]:
    return run["seconds"], run, f"{baseline['seconds'] / run['seconds']:.2f}× as fast{remark}"


def _typical(run: Callable[[], dict]) -> dict:
    """The middle one of three."""
    return sorted((run() for _ in range(3)), key=lambda measured: measured["wall"])[1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="+", choices=GROUPS)
    parser.add_argument("--fonts", type=Path, help="a folder whose fonts.csv gives splits")
    parser.add_argument("--reference", type=Path, help="the folder of the flow model in PyTorch")
    parser.add_argument("--model", default="", help="for cold and warm; default: the shipped one")
    parser.add_argument("--many", type=int, default=35_000, help="fonts in the large corpus")
    options = parser.parse_args()
    for group in options.groups:
        if (needed := GROUPS[group]) and not getattr(options, needed):
            parser.error(f"{group} needs --{needed}")
    with tempfile.TemporaryDirectory() as scratch:
        benchmark = Benchmark(options, Path(scratch))
        print("| work | seconds | peak MB | comparison |\n| --- | --- | --- | --- |")
        for group in options.groups:
            for work, seconds, run, comparison in getattr(benchmark, group)():
                print(
                    f"| {work} | {seconds:.3g} | {run['megabytes']:,.0f} | {comparison} |",
                    flush=True,
                )


if __name__ == "__main__":
    main()
