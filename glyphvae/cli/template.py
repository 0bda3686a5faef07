"""glyphvae template"""

from pathlib import Path

from absl import flags

from glyphvae.cli import common_flags
from glyphvae.cli.command import Command
from glyphvae.errors import InputError
from glyphvae.fontfile.destination import check_unused, check_writable, writing


def _define(values: flags.FlagValues) -> None:
    about = "A .pdf to print, or a .png to draw on with a tablet."
    flags.DEFINE_string("out", "template.pdf", about, flag_values=values)
    papers = ["a4", "letter"]
    flags.DEFINE_enum("paper", "a4", papers, "The size.", flag_values=values, case_sensitive=False)
    common_flags.define_force(values)


def _run(values: flags.FlagValues) -> None:
    from glyphvae.sources.pictures.template import DOTS_PER_MM, draw_page

    out = Path(values.out)
    if out.suffix.lower() not in (".pdf", ".png"):
        raise InputError(f"{out}: unknown format; end the name in .pdf or .png")
    check_writable(out, None)
    check_unused(out, values.force)
    with writing(out) as draft:
        draw_page(values.paper).save(draft, dpi=(25.4 * DOTS_PER_MM,) * 2, quality=95)
    print(f"Wrote {out}. Fill in any boxes, then run: glyphvae complete PHOTO --out=Mine.ttf")


COMMAND = Command("Writes a page of boxes to print and write letters in.", (), _define, _run)
