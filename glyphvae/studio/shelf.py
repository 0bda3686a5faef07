"""Uploads, kept for a while under a hash of their content, and what has been read from them."""

import hashlib
import re
import shutil
import tempfile
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from cachetools import LRUCache

from glyphvae.completion import layering
from glyphvae.errors import InputError, Mismatch
from glyphvae.sources import bundle, placing, reading
from glyphvae.sources.bundle import Bundle
from glyphvae.sources.pictures import kinds
from glyphvae.sources.pictures.choices import Choices, Ruling
from glyphvae.sources.source import Sight, Source
from glyphvae.sources.unpacking import unpacked
from glyphvae.studio import encoding
from glyphvae.studio.reader import Memory, Reader
from glyphvae.studio.refusals import Refusal, blamed_on, plain
from glyphvae.studio.schema import LIMITS, File, Photo, Upload

NAMELESS = "Untitled"
MAX_MEGABYTES = 2000
_LEAST_CHARGE = 5 * 2**20  # For each upload, so that small ones cannot pile up without end.
_SOURCES_KEPT = 6


class _Entry(NamedTuple):
    bundle: Bundle
    folder: Path
    size: int


class _Entries(LRUCache[str, _Entry]):
    def popitem(self) -> tuple[str, _Entry]:
        key, entry = super().popitem()
        shutil.rmtree(entry.folder, ignore_errors=True)
        return key, entry


class Shelf:
    def __init__(self, sight: Sight) -> None:
        self._sight, self._reader, self._lock = sight, Reader(), threading.Lock()
        self._scratch = tempfile.TemporaryDirectory(prefix="glyphvae-", ignore_cleanup_errors=True)
        self._root = Path(self._scratch.name).resolve()
        self._entries = _Entries(MAX_MEGABYTES * 2**20, lambda entry: entry.size)
        self._sources: Memory = LRUCache(_SOURCES_KEPT)
        self._looks: Memory = LRUCache(LIMITS["photos"])

    def close(self) -> None:
        self._scratch.cleanup()

    def add(self, files: Sequence[File]) -> str:
        """The id of these files, which are kept."""
        digest = hashlib.sha256()
        for file in files:
            digest.update(ascii((file.name, len(file.data))).encode())
            digest.update(file.data)
        if self.missing([key := digest.hexdigest()[:32]]):
            with self._in_users_words():
                self._reader.read(lambda: self._store(key, files), "Opening the files", {}, key)
        return key

    def missing(self, keys: Sequence[str]) -> list[str]:
        """Asking for the others keeps them longer."""
        with self._lock:
            return [key for key in dict.fromkeys(keys) if self._entries.get(key) is None]

    def require(self, *keys: str) -> list[Bundle]:
        if missing := self.missing(keys):
            raise Refusal(
                "the studio no longer has this upload; send it again", 410, missing=missing
            )
        with self._lock:
            return [self._entries[key].bundle for key in keys]

    def source(self, upload: Upload) -> Source:
        key = upload.id or self.add(upload.files)
        (files,) = self.require(key)
        if files.photos and (upload.text or not files.starts):
            if upload.text and len(files.photos) > 1:
                raise InputError("a text goes with one picture; list several under `photos`")
            return self.photos(
                [Photo(id=key, file=n, text=upload.text) for n in range(len(files.photos))]
            )
        if (upload.font or 1) > len(files.starts):
            raise InputError(f"there is no font number {upload.font} among {len(files.starts)}")
        start = files.starts[(upload.font or 1) - 1]

        def read() -> Source:
            source = reading.read(start.path, self._sight, upload.text or None, start.font)
            notes = (*files.notes, *source.notes)
            return layering.ready(replace(source, notes=notes), Path(start.name), NAMELESS)

        with self._in_users_words(files):
            return self._reader.read(read, f"Reading {start.name}", self._sources, (key, start))

    def photos(self, photos: Sequence[Photo]) -> Source:
        """The letters of them all. A refusal's `field` says which photo is at fault."""
        # The letters are kept even when the photos themselves have been read anew or forgotten.
        if known := self._reader.recalled(self._sources, tuple(photos)):
            return known
        looks = []
        for number, photo in enumerate(photos):
            with blamed_on(f"photos.{number}"):
                looks.append((self.look(photo), choices_of(photo)))

        def read() -> Source:
            try:
                source = kinds.source_from(looks)
            except InputError:
                for number, look in enumerate(looks):
                    with blamed_on(f"photos.{number}"), self._in_users_words():
                        kinds.source_from([look])
                raise
            source = replace(source, glyphs=placing.seen(source.own, self._sight))
            return layering.ready(source, Path(source.path.name), NAMELESS)

        with self._in_users_words():
            return self._reader.read(read, "Tracing the letters", self._sources, tuple(photos))

    def look(self, photo: Photo) -> kinds.Look:
        (files,) = self.require(photo.id)
        if photo.file >= len(files.photos):
            raise InputError(f"this upload has no photo number {photo.file}")
        path, how = files.photos[photo.file], ((photo.text or "").strip() or None, photo.crop or ())
        with self._in_users_words(files):
            stage, key = f"Reading {files.names[path]}", (photo.id, photo.file)
            return self._reader.read(
                lambda: kinds.look_at(path, *how), stage, self._looks, key, how
            )

    def worded(self, message: str, files: Bundle | None = None) -> str:
        """A message of the library's, naming what the user gave rather than the server's copy."""
        if files and str(self._root) in message:
            for path in sorted(files.names, key=lambda path: -len(str(path))):
                message = message.replace(str(path), files.names[path])
        return plain(re.sub(re.escape(str(self._root)) + r".\w+.\d+[/\\]?", "", message))

    @contextmanager
    def _in_users_words(self, files: Bundle | None = None) -> Iterator[None]:
        try:
            yield
        except Refusal:
            raise
        except InputError as error:
            proof = encoding.jpeg(error.proof) if isinstance(error, Mismatch) else None
            raise Refusal(self.worded(str(error), files), proof=proof) from None

    def _store(self, key: str, files: Sequence[File]) -> None:
        if not self.missing([key]):
            return
        heap, folder = unpacked((file.name, file.data) for file in files), self._root / key
        try:
            entry = _Entry(
                bundle.stored(heap, folder), folder, sum(map(len, heap.values())) + _LEAST_CHARGE
            )
        except BaseException:
            shutil.rmtree(folder, ignore_errors=True)
            raise
        with self._lock:
            self._entries[key] = entry


def choices_of(photo: Photo) -> Choices:
    rulings = (Ruling(*one.at, one.keep, one.character or "", one.page) for one in photo.letters)
    return Choices(rulings=tuple(rulings))
