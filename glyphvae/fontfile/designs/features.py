"""The feature text that a source gains. Its compiler writes `kern`, `mark` and `mkmk` itself."""

import re
import textwrap
from collections.abc import Sequence
from typing import NamedTuple

from glyphvae.fontfile.layout.alternates import alternates_text
from glyphvae.fontfile.layout.layout import Layout
from glyphvae.fontfile.layout.swaps import swaps_text


class Features(NamedTuple):
    """`ccmp` is the body of that feature."""

    scripts: str
    ccmp: str
    alternates: str

    def around(self, own: str) -> str:
        """A source's `own` text, unchanged, between these."""
        ccmp = self.ccmp and f"feature ccmp {{\n{textwrap.indent(self.ccmp, ' ' * 4)}\n}} ccmp;"
        before, after = self.scripts, [text for text in (ccmp, self.alternates) if text]
        return (before and before + "\n\n") + own + "".join(f"\n{text}\n" for text in after)


def features_for(layout: Layout, glyphs: Sequence[str], own: str) -> Features:
    """Nothing that a source's `own` text may have already."""
    # A compiler may kern in scripts that are not declared, which then have no other feature.
    scripts = "\n".join(f"languagesystem {tag} dflt;" for tag in layout.scripts)
    return Features(
        "" if may_say(own, "languagesystem") else scripts,
        "" if may_say(own, r"feature\s+ccmp") else swaps_text(layout.attachment),
        alternates_text(layout.alternates, glyphs),
    )


def may_say(text: str, statement: str) -> bool:
    """An included file may say anything."""
    return bool(re.search(rf"\b({statement}\b|include\s*\()", re.sub("#.*", "", text)))
