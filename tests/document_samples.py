"""Type 1 fonts and PDFs, made from the tests' alphabet."""

import io

from fontfile_samples import alphabet, partial_font
from fontTools import agl
from fontTools.misc import eexec
from fontTools.misc.psCharStrings import T1CharString
from fontTools.pens.basePen import BasePen
from fontTools.ttLib import TTFont
from fontTools.ttLib.tables._c_m_a_p import CmapSubtable

from glyphvae.fontfile import original


class _Type1Pen(BasePen):
    def __init__(self, advance):
        super().__init__()
        self.program, self._at = [0, round(advance), "hsbw"], (0, 0)

    def _add(self, operator, *points):
        for x, y in points:
            self.program += [round(x) - self._at[0], round(y) - self._at[1]]
            self._at = round(x), round(y)
        self.program.append(operator)

    def _moveTo(self, point):
        self._add("rmoveto", point)

    def _lineTo(self, point):
        self._add("rlineto", point)

    def _curveToOne(self, *points):
        self._add("rrcurveto", *points)

    def _closePath(self):
        self.program.append("closepath")


def type1(glyphs, form="pfa", name="Plain-BoldItalic"):
    """`glyphs` gives the character that each glyph name looks like."""
    header = (
        f"%!PS-AdobeFont-1.0: {name}\n/FontName /{name} def\n/FontType 1 def\n"
        "/FontInfo 2 dict dup begin /Notice (Copyright the designer) def /FSType 4 def end def\n"
        "/FontMatrix [0.001 0 0 0.001 0 0] def\n/Encoding StandardEncoding def\ncurrentfile eexec\n"
    ).encode()
    private = b"XXXX/Private 1 dict begin /lenIV 4 def\n/CharStrings %d dict dup begin\n" % (
        len(glyphs) + 1
    )
    for glyph, char in ({".notdef": "."} | glyphs).items():
        path, advance = alphabet()[char]
        path.draw(pen := _Type1Pen(advance))
        (string := T1CharString(program=[*pen.program, "endchar"])).compile()
        code, _ = eexec.encrypt(b"XXXX" + string.bytecode, 4330)
        private += b"/%b %d -| %b |-\n" % (glyph.encode(), len(code), code)
    private, _ = eexec.encrypt(private + b"end end currentfile closefile\n", 55665)
    if form == "pfb":
        segments = (1, header), (2, private), (1, b"cleartomark\n")
        return b"".join(b"\x80%c%b%b" % (n, len(s).to_bytes(4, "little"), s) for n, s in segments)
    return header + (private.hex().encode() if form == "pfa" else private) + b"\n"


def named(chars):
    return {agl.UV2AGL[ord(char)]: char for char in chars}


def stripped(folder, chars, kind=None, codes=(), cff=False):
    """Glyphs 1 and up look like `chars`. It has no names, and one legacy map or none."""
    font = TTFont(partial_font(folder, cff, {char: alphabet()[char] for char in chars}))
    table = CmapSubtable.newSubtable(4)
    table.language, table.cmap = 0, dict(zip(codes, font.getGlyphOrder()[1:], strict=False))
    table.platformID, table.platEncID = kind or (0, 0)
    font["cmap"].tables = [table]
    font.ensureDecompiled()
    for tag in ("name", "OS/2", "post", *([] if kind else ["cmap"])):
        del font[tag]
    return original.dump(font)


class Pdf:
    """One page. Methods return what refers to the object that they add."""

    def __init__(self):
        self._objects = []

    def add(self, text):
        self._objects.append(text.encode() if isinstance(text, str) else text)
        return f"{len(self._objects)} 0 R"

    def stream(self, data, entries=""):
        data = data.encode() if isinstance(data, str) else data
        head = f"<</Length {len(data)} {entries}>>".encode()
        return self.add(head + b"\nstream\n" + data + b"\nendstream")

    def to_unicode(self, texts, digits=2):
        pairs = " ".join(f"<{c:0{digits}X}> <{t.encode('utf-16-be').hex()}>" for c, t in texts)
        space = f"1 begincodespacerange <{'0' * digits}> <{'F' * digits}> endcodespacerange"
        body = f"begincmap {space} {pairs.count('<') // 2} beginbfchar {pairs} endbfchar endcmap"
        return f"/ToUnicode {self.stream(body)}"

    def _descriptor(self, name, program, flags):
        key = {b"%": "FontFile", b"\0": "FontFile2"}.get(program[:1], "FontFile3")
        file = self.stream(program, f"/Length1 {len(program)}")
        return f"/BaseFont/{name} /FontDescriptor <</FontName/{name} /Flags {flags} /{key} {file}>>"

    def simple(self, program, entries="", name="ABCDEF+Plain", flags=32):
        kind = "TrueType" if program[0] == 0 else "Type1"
        described = self._descriptor(name, program, flags)
        return self.add(f"<</Type/Font /Subtype/{kind} {described} {entries}>>")

    def composite(self, program, texts, entries="", name="ABCDEF+Plain", encoding="/Identity-H"):
        kind = f"CIDFontType{2 if program[0] == 0 else 0}"
        inner = f"<</Type/Font /Subtype/{kind} {self._descriptor(name, program, 4)} {entries}>>"
        stated = self.to_unicode(texts, 4) if texts else ""
        outer = f"/Type/Font /Subtype/Type0 /Encoding{encoding} /DescendantFonts [{inner}]"
        return self.add(f"<<{outer} {stated}>>")

    def save(self, path, *fonts, content="", resources=""):
        listed = " ".join(f"/F{n} {font}" for n, font in enumerate(fonts, 1))
        drawn = self.stream(content)
        page = self.add(
            f"<</Type/Page /Parent {len(self._objects) + 2} 0 R /MediaBox [0 0 200 100] "
            f"/Contents {drawn} /Resources <</Font <<{listed}>> {resources}>>>>"
        )
        pages = self.add(f"<</Type/Pages /Kids [{page}] /Count 1>>")
        root = self.add(f"<</Type/Catalog /Pages {pages}>>")
        out, offsets = io.BytesIO(), ""
        out.write(b"%PDF-1.7\n")
        for number, body in enumerate(self._objects, 1):
            offsets += f"{out.tell():010} 00000 n \n"
            out.write(b"%d 0 obj\n%b\nendobj\n" % (number, body))
        size = len(self._objects) + 1
        out.write(
            f"xref\n0 {size}\n{0:010} 65535 f \n{offsets}trailer\n<</Size {size} /Root {root}>>\n"
            f"startxref\n{out.tell()}\n%%EOF\n".encode()
        )
        path.write_bytes(out.getvalue())
        return path


def looks(data):
    """For each character of a font, the one of the alphabet that its glyph matches."""
    font = original.load(data)
    names = {chr(code): name for code, name in font.getBestCmap().items() if code < 0xF000}
    drawn = original.outlines(font, names.values())

    def distance(a, b):
        boxes = max(abs(x - y) for x, y in zip(a.metrics, b.metrics, strict=True))
        return max(boxes, 100 * abs(a.path.area / b.path.area - 1))

    found = {}
    for char, outline in ((char, drawn[name]) for char, name in names.items() if char != " "):
        like = min(alphabet(), key=lambda c: distance(outline, alphabet()[c]))
        found[char] = like if distance(outline, alphabet()[like]) < 3 else None
    return found


def themselves(chars):
    return {char: char for char in chars}
