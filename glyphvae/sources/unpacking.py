"""A heap of named files as people hand it over: zipped, in folders, and with litter."""

import io
import re
import unicodedata
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath

from glyphvae.errors import InputError, blaming

MAX_FILES, MAX_MEGABYTES = 70_000, 500

Heap = dict[PurePosixPath, bytes]


_ARCHIVES = (".zip", ".ufoz")
_DEEPEST_ARCHIVE, _DEEPEST_FOLDER = 2, 20
_LITTER = re.compile(r"__macosx|thumbs\.db|desktop\.ini|icon\r|\.(?!\.\w+$).*", re.IGNORECASE)
_UTF8_FLAG = 1 << 11


def unpacked(files: Iterable[tuple[str, bytes]]) -> Heap:
    """By relative paths, none of which leads upwards. Archives are opened, and litter is gone."""
    heap: Heap = {}
    room = _Room()
    for name, data in files:
        for path, content in _opened(_relative(name), data, room, 0):
            # Two photos from two folders may well share a name.
            while path in heap and heap[path] != content:
                path = PurePosixPath("more", path)
            heap[path] = content
    return heap


class _Room:
    def __init__(self) -> None:
        self._files, self._bytes = MAX_FILES, MAX_MEGABYTES * 2**20

    def take(self, archive: PurePosixPath, members: list[zipfile.ZipInfo]) -> None:
        self._files -= len(members)
        self._bytes -= sum(member.file_size for member in members)
        if self._files < 0 or self._bytes < 0:
            raise InputError(
                f"{archive.name}: holds more than the limit of {MAX_FILES:,} files "
                f"or {MAX_MEGABYTES} MB"
            )


def _relative(name: str) -> PurePosixPath:
    parts = re.split(r"[/\\]", unicodedata.normalize("NFC", name))
    return PurePosixPath(*[part for part in parts if part.strip(".")][-_DEEPEST_FOLDER:])


def _opened(
    path: PurePosixPath, data: bytes, room: _Room, depth: int
) -> Iterator[tuple[PurePosixPath, bytes]]:
    if not path.name or any(map(_LITTER.fullmatch, path.parts)):
        return
    if path.suffix.lower() not in _ARCHIVES or depth == _DEEPEST_ARCHIVE:
        yield path, data
        return
    with (
        blaming(Path(path.name), "damaged or locked ZIP"),
        zipfile.ZipFile(io.BytesIO(data)) as archive,
    ):
        members = [member for member in archive.infolist() if not member.is_dir()]
        room.take(path, members)
        contents = [(_name_of(member), archive.read(member)) for member in members]
    for name, content in contents:
        yield from _opened(path.with_suffix("") / _relative(name), content, room, depth + 1)


def _name_of(member: zipfile.ZipInfo) -> str:
    """macOS writes UTF-8 without saying so."""
    if not member.flag_bits & _UTF8_FLAG:
        try:
            return member.filename.encode("cp437").decode()
        except UnicodeError:
            pass
    return member.filename
