"""What a request may hold."""

from typing import Annotated, Literal

from pydantic import Base64Bytes, BaseModel, ConfigDict, Field

MOST_FILES, MOST_DRAWINGS, MOST_STROKES, MOST_PATH_CHARACTERS = 300, 200, 50, 10_000

Format = Literal["ttf", "otf", "woff2", "woff", "ufo", "svg", "png"]
Character = Annotated[str, Field(pattern=r"^[^\p{C}\p{Z}]$")]
Text = Annotated[str, Field(max_length=1000)]


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class File(_Strict):
    """`name` tells the file's kind and its character. Nothing is opened or stored by it."""

    name: str = Field(max_length=255)
    data: Base64Bytes


class Upload(_Strict):
    """A font, a picture with the `text` that it says, or one picture or SVG a character."""

    files: tuple[File, ...] = Field(min_length=1, max_length=MOST_FILES)
    text: Text | None = None


class Stroke(_Strict):
    """SVG path data for a round pen, in thousandths of an em, with y down from the baseline."""

    path: str = Field(pattern=r"^M[MLQCZ0-9 .-]+$", max_length=MOST_PATH_CHARACTERS)
    width: float = Field(ge=5, le=400)


Drawing = Annotated[tuple[Stroke, ...], Field(min_length=1, max_length=MOST_STROKES)]


class Project(_Strict):
    """All that decides a font. The server keeps nothing of it that another request could see."""

    source: Upload | None = None
    drawings: dict[Character, Drawing] = Field({}, max_length=MOST_DRAWINGS)
    other: Upload | None = None
    blend: float = Field(0, ge=0, le=1)
    bolder: float = 0
    wider: float = 0
    slant: float = 0
    variants: dict[Character, Annotated[int, Field(ge=1, le=9)]] = Field({}, max_length=1000)
    scripts: tuple[Annotated[str, Field(max_length=40)], ...] = Field((), max_length=20)
    name: Text | None = None
    characters: Text | None = None


class Download(Project):
    format: Format = "ttf"
    family: bool = False
