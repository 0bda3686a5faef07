"""glyphvae fonts"""

import re
from pathlib import Path

from absl import flags

from glyphvae.cli.command import Command
from glyphvae.errors import InputError
from glyphvae.fontfile.destination import check_writable, writing

_MOST_SHOWN = 100


def _define(values: flags.FlagValues) -> None:
    about = "A new or empty folder in which to save each usable font as it is."
    flags.DEFINE_string("out", None, about, flag_values=values)


def _run(values: flags.FlagValues, source: str) -> None:
    from glyphvae.sources.fonts import catalogue

    if values.out:
        check_writable(Path(values.out), source, folder=True)
    fonts = catalogue.fonts_in(source)
    width = max((len(font.name) for font in fonts), default=0)
    for number, font in enumerate(fonts, 1):
        shown = "".join(filter(str.isprintable, font.characters[:_MOST_SHOWN]))
        more = "…" if len(font.characters) > _MOST_SHOWN else ""
        said = font.problem or f"{len(font.characters)} characters: {shown}{more}"
        print(f"{number:>3}  {font.name:<{width}}  {said}")
    usable = [font for font in fonts if not font.problem]
    if not fonts or (values.out and not usable):
        raise InputError(f"{source}: holds no usable font")
    if values.out:
        with writing(Path(values.out)) as draft:
            draft.mkdir()
            for number, font in enumerate(usable, 1):
                data = catalogue.compiled(Path(source), font)
                stem = re.sub(r"[^\w-]+", "_", f"{number}-{font.name:.60}")
                (draft / f"{stem}.{'otf' if data[:4] == b'OTTO' else 'ttf'}").write_bytes(data)
        print(f"Wrote {len(usable)} of {len(fonts)} fonts to {values.out}")


COMMAND = Command("Lists the fonts in a PDF or a collection.", ("FILE",), _define, _run)
