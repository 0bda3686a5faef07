"""What a PDF's font dictionary says, as plain Python values."""

import io
import struct
from dataclasses import dataclass
from typing import Any

from pdfminer.cmapdb import CMapBase, CMapDB, CMapParser, FileUnicodeMap
from pdfminer.latin_enc import ENCODING
from pdfminer.pdftypes import PDFStream, list_value, resolve1
from pdfminer.psparser import PSKeyword, PSLiteral

from glyphvae.sources.fonts.wrapping import plain_name

UNNAMED = "Unnamed"
_BASE_ENCODINGS = {
    f"{base}Encoding": {row[column]: row[0] for row in ENCODING if row[column]}
    for column, base in enumerate(("Standard", "MacRoman", "WinAnsi"), 1)
}
_SYMBOLIC = 1 << 2


def entries(item: Any) -> dict[str, Any]:
    """A dictionary's or a stream's; none for anything else."""
    item = resolve1(item)
    return item.attrs if isinstance(item, PDFStream) else item if isinstance(item, dict) else {}


@dataclass(frozen=True)
class FontDictionary:
    spec: dict[str, Any]

    def get(self, key: str) -> Any:
        """From the font, its CID-keyed descendant or its descriptor."""
        places = self.spec, self._descendant, self.descriptor
        return next((resolve1(place[key]) for place in places if key in place), None)

    def data(self, key: str) -> bytes:
        stream = self.get(key)
        return stream.get_data() if isinstance(stream, PDFStream) else b""

    @property
    def _descendant(self) -> dict[str, Any]:
        descendants = resolve1(self.spec.get("DescendantFonts"))
        return entries(descendants[0] if descendants and isinstance(descendants, list) else None)

    @property
    def descriptor(self) -> dict[str, Any]:
        return entries((self._descendant or self.spec).get("FontDescriptor"))

    @property
    def name(self) -> str:
        return plain_name(_text(self.get("FontName") or self.get("BaseFont"))) or UNNAMED

    @property
    def is_composite(self) -> bool:
        return bool(self._descendant)

    @property
    def is_type3(self) -> bool:
        return "CharProcs" in self.spec

    @property
    def is_symbolic(self) -> bool:
        return bool((self.get("Flags") or 0) & _SYMBOLIC)

    def glyph_names(self) -> dict[int, str]:
        """By code, as far as the PDF changes the program's own encoding."""
        encoding = self.get("Encoding")
        base = resolve1(entries(encoding).get("BaseEncoding", encoding))
        names: dict[Any, str] = dict(_BASE_ENCODINGS.get(_text(base), {}))
        code = 0
        for item in map(resolve1, list_value(entries(encoding).get("Differences"))):
            if isinstance(item, int):
                code = item
            else:
                names[code], code = _text(item), code + 1
        return names

    def texts(self) -> dict[int, str]:
        """ToUnicode, by code."""
        CMapParser(texts := FileUnicodeMap(), io.BytesIO(self.data("ToUnicode"))).run()
        return texts.cid2unichr

    def cid_texts(self) -> list[tuple[int, str]]:
        """By ToUnicode or else by one of Adobe's character collections, such as Japan1."""
        if texts := self.texts():
            cids = self._cids(list(texts))
            return [(cids[code], text) for code, text in texts.items() if code in cids]
        system = entries(self.get("CIDSystemInfo"))
        collection = "-".join(_text(resolve1(system.get(key))) for key in ("Registry", "Ordering"))
        try:
            return list(CMapDB.get_unicode_map(collection).cid2unichr.items())
        except CMapDB.CMapNotFound:
            return []

    def glyphs_of_cids(self) -> list[int]:
        """Empty if each CID is its glyph's number."""
        data = self.data("CIDToGIDMap")
        return list(struct.unpack_from(f">{len(data) // 2}H", data))

    def _cids(self, codes: list[int]) -> dict[int, int]:
        if data := self.data("Encoding"):
            _EncodingParser(listed := _Encoding(), io.BytesIO(data)).run()
            if listed.cids:
                return listed.cids
        cmap = CMapDB.get_cmap("Identity-H" if data else _text(self.get("Encoding")))
        return {
            code: cid
            for code in codes
            for cid in cmap.decode(code.to_bytes(4 if code >> 16 else 2))
        }


class _Encoding(CMapBase):
    def __init__(self) -> None:
        super().__init__()
        self.cids: dict[int, int] = {}

    def add_cid2unichr(self, cid: int, code: Any) -> None:
        self.cids[int.from_bytes(code)] = cid


class _EncodingParser(CMapParser):
    """pdfminer takes the operands of `cidchar` in the wrong order."""

    def do_keyword(self, pos: int, token: PSKeyword) -> None:
        if token is not self.KEYWORD_ENDCIDCHAR:
            super().do_keyword(pos, token)
            return
        operands: list[Any] = [operand for _, operand in self.popall()]
        for code, cid in zip(operands[::2], operands[1::2], strict=False):
            self.cmap.add_cid2unichr(cid, code)


def _text(item: Any) -> str:
    item = item.name if isinstance(item, PSLiteral) else item
    return (
        item.decode("latin-1") if isinstance(item, bytes) else item if isinstance(item, str) else ""
    )
