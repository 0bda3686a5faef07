"""Times training, completion, start-up, preparing and serving, with peak memory.

python benchmarks/speed/run.py GOOGLE_FONTS [--only=paper --only=complete]
"""

import argparse
import functools
import itertools
import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import median

import numpy as np
from timing import process

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parent))

from held_out import held_out_fonts, keep_only  # noqa: E402

from glyphvae.corpus.prepare import find_fonts  # noqa: E402

ours = functools.partial(process, HERE / "keras_jobs.py")
pytorch = functools.partial(process, HERE / "torch_jobs.py")
command = functools.partial(process, "-m", "glyphvae")
Row = tuple[str, float, dict, str]


class Benchmark:
    """Each part yields rows: the work, its seconds, its process, and a comparison."""

    PARTS = ("prepare", "paper", "default", "complete", "serving")

    def __init__(self, fonts: Path, scratch: Path, many: int) -> None:
        self.fonts, self.scratch, self.many = fonts, scratch, many
        self.corpus = scratch / "corpus"
        self.preparing = command("prepare", fonts, f"--out={self.corpus}")
        ours("write_paper", scratch, self.corpus)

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
        baseline, run = pytorch("complete_paper", folder), ours("draw_capitals", folder, folder)
        gap = np.abs(np.load(folder / "torch.npy") - np.load(folder / "keras.npy")).max()
        if gap > 1e-4:
            raise SystemExit(f"the two paper models differ by {gap}")
        yield "PyTorch, 26 glyphs", baseline["seconds"], baseline, ""
        yield "`paper`, 26 glyphs", *_against(baseline, run, f"; pixels within {gap:.0e}")
        yield "shipped model, 26 glyphs", *_against(baseline, ours("draw_capitals", folder))
        baseline = pytorch("train_paper", folder)
        yield "PyTorch, a step of 8 fonts", baseline["seconds"], baseline, ""
        run = ours("train_paper", folder)
        gap = np.abs(np.divide(run["losses"], baseline["losses"])[:2] - 1).max()
        remark = f"; loss within {gap:.0e} before and after the first"
        yield "`paper`, a step of 8 fonts", *_against(baseline, run, remark)

    def default(self) -> Iterator[Row]:
        for precision in ("auto", "float32"):
            run = ours("train_default", self.corpus, precision)
            ceiling = ours("multiply", run["dtype"])["gflops"]
            share = f"{run['gflops'] / ceiling:.0%} of {ceiling:.0f} GFLOP/s"
            work = f"`default`, a step in {run['dtype']}"
            yield work, run["seconds"], run, f"{share}; input wait {run['wait']:.1%}"

    def complete(self) -> Iterator[Row]:
        folder, out = self.scratch, f"--out={self.scratch / 'full.ttf'}"
        fonts = list(held_out_fonts(self.fonts, "test"))[::16]
        sources = [keep_only(path, "Handglov", folder / f"{path.stem}.ttf") for path in fonts]
        run = ours("complete_warm", folder, *sources)
        work = f"`glyphvae.complete` and `save`, warm, {len(sources) - 1} fonts"
        yield work, run["seconds"], run, f"slowest {run['slowest']:.2f} s"
        pairs = [
            (process("-c", "import tensorflow, keras"), command("complete", source, out))
            for source in sources[:5]
        ]
        baseline, run = (_typical(runs) for runs in zip(*pairs, strict=True))
        yield "`import tensorflow, keras`", baseline["wall"], baseline, ""
        yield "`glyphvae complete`", run["wall"], run, f"{run['wall'] / baseline['wall']:.2f}× that"
        run = command("complete", *sources, f"--out={folder}/full/{{name}}.ttf")
        yield f"the same, {len(sources)} sources", run["wall"], run, ""
        for suffix in (".ttf", ".jpg"):
            (folder / "bad").with_suffix(suffix).write_bytes(b"neither a font nor a picture")
        for work, arguments, status in (
            ("`--help`", ["--help"], 0),
            ("refusing a bad font", [folder / "bad.ttf", out], 1),
            ("refusing a bad picture", [folder / "bad.jpg", "--text=Ha", out], 1),
        ):
            run = _typical([command("complete", *arguments, status=status) for _ in range(3)])
            yield work, run["wall"], run, ""

    def serving(self) -> Iterator[Row]:
        command("export", f"--out={self.scratch / 'served'}")
        for size in (1, 64):
            baseline = ours("serve_batch", self.scratch, size)
            run = ours("serve_batch", self.scratch, size, self.scratch / "served" / "1")
            yield f"in process, batch of {size}", baseline["seconds"], baseline, ""
            yield f"SavedModel, batch of {size}", *_against(baseline, run)


def _against(baseline: dict, run: dict, remark: str = "") -> tuple[float, dict, str]:
    return run["seconds"], run, f"{baseline['seconds'] / run['seconds']:.2f}× as fast{remark}"


def _typical(runs: list[dict]) -> dict:
    return {
        "wall": median(run["wall"] for run in runs),
        "megabytes": max(run["megabytes"] for run in runs),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fonts", type=Path, help="a folder whose fonts.csv gives splits")
    parser.add_argument("--only", action="append", choices=Benchmark.PARTS)
    parser.add_argument("--many", type=int, default=35_000, help="fonts in the large corpus")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        benchmark = Benchmark(options.fonts, Path(scratch), options.many)
        print("| work | seconds | peak MB | comparison |\n| --- | --- | --- | --- |")
        for part in options.only or Benchmark.PARTS:
            for work, seconds, run, comparison in getattr(benchmark, part)():
                print(
                    f"| {work} | {seconds:.3g} | {run['megabytes']:,.0f} | {comparison} |",
                    flush=True,
                )


if __name__ == "__main__":
    main()
