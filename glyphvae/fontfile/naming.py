"""What a font is called, in its name and CFF tables."""

import re
import unicodedata
import zlib

from fontTools.ttLib import TTFont, newTable

from glyphvae.errors import InputError

MAX_LENGTH = 63
LINKED_STYLES = ("Regular", "Bold", "Italic", "Bold Italic")  # In the order of head.macStyle.
_FAMILY, _STYLE, _UNIQUE, _FULL, _VERSION, _POSTSCRIPT = range(1, 7)
_TYPOGRAPHIC_FAMILY, _TYPOGRAPHIC_STYLE = 16, 17
_OTHER_FAMILY_NAMES = (18, 20, 21, 22, 25)
WINDOWS_ENGLISH = 3, 1, 0x409
_NOT_TEXT = {"Cc", "Cs", "Cn"}


def check_name(name: str) -> str:
    """A family name with its white space tidied, or a refusal."""
    tidy = " ".join(name.split())
    if not 0 < len(tidy) <= MAX_LENGTH:
        raise InputError(f"a family name has 1 to {MAX_LENGTH} characters, not {len(tidy)}")
    if tidy != _plain(tidy):
        raise InputError(f"the family name {name!r} holds a character that is not text")
    return tidy


def _plain(text: str) -> str:
    return "".join(char for char in text if unicodedata.category(char) not in _NOT_TEXT).strip()


def read_name(font: TTFont, name_id: int) -> str:
    return (font["name"].getDebugName(name_id) or "").strip() if "name" in font else ""


def family_of(font: TTFont, fallback: str) -> str:
    names = read_name(font, _TYPOGRAPHIC_FAMILY), read_name(font, _FAMILY), fallback, "Untitled"
    return next(filter(None, map(_plain, names)))


def _postscript_name(family: str, style: str) -> str:
    def letters(text: str) -> str:
        return re.sub("[^A-Za-z0-9]", "", unicodedata.normalize("NFKD", text))

    # Systems tell fonts apart by this name, so what ASCII cannot spell leaves a checksum.
    checksum = "" if family.isascii() and letters(family) else f"{zlib.crc32(family.encode()):08X}"
    ending = f"{checksum}-{letters(style)[:24] or 'Regular'}"
    return (letters(family) or "Font")[: MAX_LENGTH - len(ending)] + ending


def _agree_on_version(font: TTFont) -> str:
    """The version that people see in the name table wins over the one in the header."""
    if stated := re.search(r"(?:^|\s)(\d{1,4}\.\d+)", read_name(font, _VERSION)):
        font["head"].fontRevision = float(stated[1])
    else:
        font["name"].removeNames(nameID=_VERSION)
    return f"{font['head'].fontRevision:.3f}"


def write_names(font: TTFont, family: str, linked_style: str) -> None:
    """Fills in the names that are missing, and replaces those that name another family.

    `linked_style` is one of LINKED_STYLES.
    """
    if "name" not in font:
        font["name"] = newTable("name")
        font["name"].names = []
    table = font["name"]
    table.names = [record for record in table.names if record.toUnicode("replace").strip()]
    style = read_name(font, _TYPOGRAPHIC_STYLE) or linked_style
    # Menus that know only four styles a family see Light or Condensed as part of its name.
    extras = [word for word in style.split() if word not in {"Regular", *linked_style.split()}]
    menu_family = " ".join([family, *extras])
    postscript = _postscript_name(family, style)
    version = _agree_on_version(font)
    wanted = {
        _FAMILY: menu_family,
        _STYLE: linked_style,
        _UNIQUE: f"{version};{postscript}",
        _FULL: f"{menu_family} {linked_style}".removesuffix(" Regular"),
        _POSTSCRIPT: postscript,
    } | ({_TYPOGRAPHIC_FAMILY: family} if extras else {})
    renamed = family != family_of(font, "") or not read_name(font, _FAMILY)
    if renamed:
        for name_id in (*wanted, _TYPOGRAPHIC_FAMILY, *_OTHER_FAMILY_NAMES):
            table.removeNames(nameID=name_id)
    if not re.fullmatch(r"[\w.+]+(-[\w.+]+)?", read_name(font, _POSTSCRIPT), re.ASCII):
        table.removeNames(nameID=_POSTSCRIPT)
    if not read_name(font, _FULL).startswith(read_name(font, _FAMILY)):
        table.removeNames(nameID=_FULL)
        wanted[_FULL] = f"{read_name(font, _FAMILY)} {linked_style}".removesuffix(" Regular")
    for name_id, text in (wanted | {_VERSION: f"Version {version}"}).items():
        if not table.getName(name_id, *WINDOWS_ENGLISH):
            table.setName(read_name(font, name_id) or text, name_id, *WINDOWS_ENGLISH)
    if "CFF " in font:
        cff = font["CFF "].cff
        cff.fontNames = [read_name(font, _POSTSCRIPT)]
        if renamed:
            top = cff.topDictIndex[0]
            top.FamilyName, top.FullName = postscript.split("-")[0], postscript.replace("-", " ")
