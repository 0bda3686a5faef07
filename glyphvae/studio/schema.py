"""What a request may hold."""

from typing import Annotated, Literal, Self

from pydantic import Base64Bytes, BaseModel, ConfigDict, Field, model_validator

from glyphvae.sources.pictures.kinds import MAX_PICTURES
from glyphvae.sources.template.layout import MAX_COPIES
from glyphvae.sources.unpacking import MAX_FILES

LIMITS = {
    "files": MAX_FILES,
    "photos": MAX_PICTURES,
    "drawings": 2000,
    "strokes": 2000,
    "points": 20_000,
}

Format = Literal[
    "ttf",
    "otf",
    "woff2",
    "woff",
    "ufo",
    "ufoz",
    "glyphs",
    "glyphspackage",
    "designspace",
    "svg",
    "png",
]
Character = Annotated[str, Field(pattern=r"^[^\p{C}\p{Z}]$")]
Text = Annotated[str, Field(max_length=5000)]
Word = Annotated[str, Field(max_length=64)]
Point = Annotated[tuple[float, ...], Field(min_length=2, max_length=3)]


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class File(_Strict):
    """`name` tells the file's kind, its character, and its place in a folder."""

    name: str = Field(max_length=1000)
    data: Base64Bytes


class Files(_Strict):
    files: tuple[File, ...] = Field(min_length=1, max_length=LIMITS["files"])


class Upload(_Strict):
    """The `id` that /api/uploads gave, or the `files` themselves.

    `font` chooses among its fonts, from 1, and `text` is what a picture says.
    """

    id: Word | None = None
    files: tuple[File, ...] = Field(default=(), max_length=LIMITS["files"])
    font: int | None = Field(default=None, ge=1)
    text: Text | None = None

    @model_validator(mode="after")
    def _is_given_once(self) -> Self:
        if bool(self.id) == bool(self.files):
            raise ValueError("give either its id or its files")
        return self


class Ruling(_Strict):
    """Keeps or drops the letter `at` a place, in percent, and perhaps says what it is."""

    at: tuple[float, float]
    page: int = Field(default=0, ge=0)
    keep: bool = True
    character: Character | None = None


class Photo(_Strict):
    """One `file` among an upload's photos. `crop` is left, top, right and bottom in percent."""

    id: Word
    file: int = Field(default=0, ge=0)
    text: Text | None = None
    crop: tuple[float, float, float, float] | None = None
    letters: tuple[Ruling, ...] = Field(default=(), max_length=5000)


class Stroke(_Strict):
    """A round pen's `points` (x, y and perhaps pressure), or its `path` as SVG path data.

    Lengths are thousandths of an em, with y down from the baseline.
    """

    points: tuple[Point, ...] = Field(default=(), max_length=LIMITS["points"])
    path: str | None = Field(
        default=None, pattern=r"^M[MLQCZ0-9 .-]+$", max_length=20 * LIMITS["points"]
    )
    width: float = Field(ge=5, le=400)
    erase: bool = False

    @model_validator(mode="after")
    def _is_given_once(self) -> Self:
        if bool(self.points) == bool(self.path):
            raise ValueError("give a stroke either its points or its path")
        return self


Drawing = Annotated[tuple[Stroke, ...], Field(max_length=LIMITS["strokes"])]


class Project(_Strict):
    """All that decides a font. docs/studio-api.md describes the fields."""

    source: Upload | None = None
    photos: tuple[Photo, ...] = Field(default=(), max_length=LIMITS["photos"])
    drawings: dict[Character, Drawing] = Field(default={}, max_length=LIMITS["drawings"])
    confirmed: Text = ""
    other: Upload | None = None
    blend: float = Field(default=0, ge=0, le=1)
    bolder: float = 0
    wider: float = 0
    slant: float = 0
    oblique: bool = False
    picks: dict[Character, Word] = Field(default={}, max_length=1000)
    variants: dict[Character, Annotated[int, Field(ge=1, le=9)]] = Field(
        default={}, max_length=1000
    )
    seed: int | None = Field(default=None, ge=0)
    scripts: tuple[Word, ...] = Field(default=(), max_length=20)
    languages: tuple[Word, ...] = Field(default=(), max_length=1000)
    extra: Text = ""
    name: Text | None = None
    characters: Text | None = None
    draft: bool = False
    job: Word | None = None


class Download(Project):
    format: Format = "ttf"
    family: bool = False
    variable: bool = False


class Designs(Project):
    character: Character
    most: int = Field(default=6, ge=1)


class PhotoReading(Photo):
    job: Word | None = None


class Template(_Strict):
    """`languages` are codes or names, with commas between them."""

    paper: Literal["a4", "letter"] = "a4"
    languages: Text = ""
    characters: Text = ""
    boxes: int = Field(default=1, ge=1, le=MAX_COPIES)
