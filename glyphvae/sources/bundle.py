"""What a heap of files amounts to: fonts or sets of letters to choose from, or photos."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Literal, NamedTuple

from glyphvae.errors import InputError
from glyphvae.sources import documents
from glyphvae.sources.fonts import catalogue
from glyphvae.sources.fonts.draft import GLYPHS_SUFFIXES, UFO_SUFFIXES
from glyphvae.sources.names import characters_named
from glyphvae.sources.pictures import decoding, kinds
from glyphvae.sources.unpacking import Heap

_PICTURES = {".svg", *decoding.SUFFIXES}
_DESIGNS = {*UFO_SUFFIXES, *GLYPHS_SUFFIXES}
SUFFIXES = sorted({".zip", *_PICTURES, *_DESIGNS, *catalogue.SUFFIXES})

_PACKAGES = (".ufo", ".glyphspackage")
_WITH_SEVERAL_FONTS = (".pdf", ".ttc", ".otc")
_FROM_CAMERAS = (".jpg", ".jpeg", ".heic", ".heif")
_INCLUDE = re.compile(rb"\binclude\s*\(([^)]*)\)")
_MOST_NAMED, _LONGEST_NAME = 5, 200


class Start(NamedTuple):
    """What `reading.read` can take: a path, and perhaps which of its fonts."""

    name: str
    path: Path
    font: int | None = None
    problem: str = ""


@dataclass(frozen=True)
class Bundle:
    """Files that could be taken either way have both `starts` and `photos`.

    Attributes:
        starts: The likeliest first.
        names: What the user calls each file or folder that was stored.
    """

    kind: Literal["font", "letters", "photos"]
    starts: tuple[Start, ...] = ()
    photos: tuple[Path, ...] = ()
    notes: tuple[str, ...] = ()
    names: dict[Path, str] = field(default_factory=dict)


def stored(heap: Heap, folder: Path) -> Bundle:
    """Writes what is of use into numbered folders under `folder`."""
    store = _Store(heap, folder.resolve(), {})
    designs = [*dict.fromkeys(filter(None, map(_design_of, heap)))]
    fonts = [path for path in heap if _suffix(path) in catalogue.SUFFIXES - {".pdf"}]
    if designs or fonts:
        starts = [*store.designs(designs), *(s for path in fonts for s in store.fonts(path))]
        return Bundle("font", _regular_first(starts), names=store.names)
    pictures = [path for path in heap if _suffix(path) in {".pdf", *_PICTURES}]
    if not pictures:
        blamed = next(iter(heap)).name if len(heap) == 1 else "the files"
        raise InputError(f"{blamed}: not a font, a picture or an SVG")
    if len(pictures) == 1 and _suffix(pictures[0]) == ".pdf":
        return _document(store, pictures[0])

    chars = characters_named([path.stem for path in pictures])
    letters = {p: c for p, c in zip(pictures, chars, strict=True) if c and _suffix(p) != ".pdf"}
    if 2 * len(letters) < len(pictures) or _are_photos(store, letters):
        if len(pictures) > kinds.MAX_PICTURES:
            raise InputError(
                f"{len(pictures)} pictures are more than the limit of {kinds.MAX_PICTURES} photos; "
                "if each is one letter, name them as A.svg or b.png are"
            )
        return Bundle("photos", photos=tuple(map(store.file, pictures)), names=store.names)
    photos = (store.file(pictures[0]),) if len(pictures) == 1 else ()
    notes = _passed_over([path.name for path in pictures if path not in letters])
    return Bundle("letters", _regular_first(store.letters(letters)), photos, notes, store.names)


def _suffix(path: PurePosixPath) -> str:
    return path.suffix.lower()


def _design_of(path: PurePosixPath) -> PurePosixPath | None:
    """The designer's source that a file is, or is a part of."""
    package = next((parent for parent in path.parents if _suffix(parent) in _PACKAGES), None)
    return package or (path if _suffix(path) == ".glyphs" else None)


def _regular_first(starts: Sequence[Start]) -> tuple[Start, ...]:
    """The fonts of one file keep their order, and so their numbers."""
    if len({start.path for start in starts}) == 1:
        return tuple(starts)
    return tuple(sorted(starts, key=lambda one: (bool(one.problem), "Regular" not in one.name)))


def _document(store: "_Store", path: PurePosixPath) -> Bundle:
    photos, is_scan = (store.file(path),), False
    # It refuses to decide for a scan with words stamped on it, so the user is offered both.
    with suppress(InputError):
        is_scan = documents.is_picture(photos[0], False, None)
    starts = [] if is_scan else store.fonts(path)
    if all(start.problem for start in starts):
        return Bundle("photos", photos=photos, names=store.names)
    return Bundle("font", tuple(starts), photos, names=store.names)


def _are_photos(store: "_Store", letters: dict[PurePosixPath, str]) -> bool:
    """People number their photos, or call them a.jpg and b.jpg."""
    first, char = next(iter(letters.items()))
    if len(letters) == 1 and char.isdigit() and _suffix(first) in _FROM_CAMERAS:
        return True
    return len(letters) <= kinds.MAX_PICTURES and kinds.shows_lettering(store.file(first))


def _passed_over(names: Sequence[str]) -> tuple[str, ...]:
    more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
    note = f"Passed over, as not named for a character: {', '.join(names[:_MOST_NAMED])}{more}."
    return (note,) if names else ()


@dataclass
class _Store:
    heap: Heap
    folder: Path
    names: dict[Path, str]

    def file(self, path: PurePosixPath) -> Path:
        """In a folder of its own, under a harmless form of its name."""
        place = self._new_folder() / _harmless(path.name)
        self._write(path, place)
        return place

    def fonts(self, path: PurePosixPath) -> list[Start]:
        place = self.file(path)
        if _suffix(path) not in _WITH_SEVERAL_FONTS:
            return [Start(path.name, place)]
        found = enumerate(catalogue.fonts_in(place), 1)
        return [Start(font.name, place, number, font.problem) for number, font in found]

    def designs(self, designs: Sequence[PurePosixPath]) -> list[Start]:
        """With the feature files that they may include, all laid out as they came."""
        root = self._new_folder()

        def place(path: PurePosixPath) -> Path:
            return root.joinpath(*map(_harmless, path.parts))

        for path, data in self.heap.items() if designs else ():
            if design := _design_of(path) or (_suffix(path) == ".fea" and path):
                _require_includes_within(root, place(design).parent, path, data)
                self._write(path, place(path))
        self.names |= {place(design): design.name for design in designs}
        return [Start(design.name, place(design)) for design in designs]

    def letters(self, letters: dict[PurePosixPath, str]) -> list[Start]:
        """One set, unless characters come again in other folders, as a family's do."""
        repeats = max(Counter(letters.values()).values()) > 1
        sets: dict[PurePosixPath, dict[str, PurePosixPath]] = defaultdict(dict)
        for path, char in letters.items():
            twin = sets[path.parent if repeats else PurePosixPath()].setdefault(char, path)
            if twin != path:
                raise InputError(f"{path.name}: {twin.name} is {char!r} too")
        starts = []
        for parent, paths in sets.items():
            folder = self._new_folder()
            for char, path in paths.items():
                # Many file systems would take A.svg and a.svg for one file.
                self._write(path, folder / f"U+{ord(char):04X}{_suffix(path)}")
            name = parent.name or (f"{len(paths)} letters" if len(paths) > 1 else path.name)
            self.names[folder] = name
            starts.append(Start(name, folder))
        return starts

    def _new_folder(self) -> Path:
        return self.folder / str(len(self.names))

    def _write(self, path: PurePosixPath, place: Path) -> None:
        self.names[place] = path.name
        try:
            place.parent.mkdir(parents=True, exist_ok=True)
            place.write_bytes(self.heap[path])
        except OSError as error:
            raise InputError(f"{path.name}: cannot be stored ({error.strerror})") from error


def _harmless(name: str) -> str:
    """No drive, device or stream of any system, and not too long."""
    name = re.sub(r'[\x00-\x1f\ud800-\udfff<>:"|?*]', "_", name)
    name = re.sub(r"^(?=(con|prn|aux|nul|com\d|lpt\d) *(\.|$))", "_", name, flags=re.IGNORECASE)
    return name.encode()[-_LONGEST_NAME:].decode(errors="ignore").rstrip(". ") or "_"


def _require_includes_within(root: Path, base: Path, path: PurePosixPath, data: bytes) -> None:
    """The feature compiler would read any file of this computer that a source named."""
    for name in _INCLUDE.findall(data) if _suffix(path) in (".fea", ".glyphs", ".plist") else ():
        if not (base / name.decode(errors="replace").strip()).resolve().is_relative_to(root):
            raise InputError(
                f"{path.name}: its features include {name.decode(errors='replace')[:80]}, "
                "which is outside these files; give the folder that holds both"
            )
