"""glyphvae template"""

from contextlib import ExitStack
from pathlib import Path

from absl import flags

from glyphvae.cli import common_flags
from glyphvae.cli.command import Command
from glyphvae.errors import InputError
from glyphvae.fontfile.destination import check_unused, check_writable, writing
from glyphvae.glyphs.charsets import NAMED
from glyphvae.sources.template import characters, layout


def _define(values: flags.FlagValues) -> None:
    about = "A .pdf to print, or a .png to draw on with a tablet."
    flags.DEFINE_string("out", "template.pdf", about, flag_values=values)
    papers = list(layout.PAPERS)
    flags.DEFINE_enum("paper", "a4", papers, "The size.", flag_values=values, case_sensitive=False)
    about = "Languages to give boxes for, by code or name, such as de,Polish."
    flags.DEFINE_list("languages", [], about, flag_values=values)
    about = f"Named character sets to give boxes for, from {', '.join(NAMED)}."
    flags.DEFINE_list("charset", [], about, flag_values=values)
    about = "Characters to give boxes for. Default: English letters, digits and a few signs."
    flags.DEFINE_string("characters", "", about, flag_values=values)
    about = "Boxes for each character. What is written in the later ones becomes alternates."
    flags.DEFINE_integer("boxes", 1, about, 1, layout.MAX_COPIES, flag_values=values)
    common_flags.define_force(values)


def _run(values: flags.FlagValues) -> None:
    out = Path(values.out)
    if out.suffix.lower() not in (".pdf", ".png"):
        raise InputError(f"{out}: unknown format; end the name in .pdf or .png")
    chars = characters.chosen(values.charset, values.characters, values.languages)
    sheets = layout.paginated(chars, values.boxes)
    files = {out: sheets}
    if out.suffix.lower() == ".png" and len(sheets) > 1:
        files = {out.with_stem(f"{out.stem}-{sheet.number}"): [sheet] for sheet in sheets}
    for path in files:
        check_writable(path, None)
        check_unused(path, values.force)

    from glyphvae.sources.template.printing import save_pages

    with ExitStack() as drafts:
        for path, pages in files.items():
            save_pages(drafts.enter_context(writing(path)), values.paper, pages)
    print(
        f"Wrote {', '.join(map(str, files))}: {len(chars)} characters on {len(sheets)} "
        f"page{'s' * (len(sheets) > 1)}.\n"
        "Fill in any boxes, then run: glyphvae complete PHOTO... --out=Mine.ttf"
    )


COMMAND = Command("Writes pages of boxes to print and write letters in.", (), _define, _run)
