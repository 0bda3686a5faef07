"""What the server answers, in terms of the pipeline."""

import unicodedata
from contextlib import suppress
from dataclasses import replace
from typing import Any, get_args

from glyphvae.completion import designs, drafts, pipeline, repertoire, styling
from glyphvae.completion.controls import RANGES, UNCHANGED
from glyphvae.errors import InputError
from glyphvae.fontfile import original
from glyphvae.fontfile.naming import family_of
from glyphvae.glyphs.coverage import EVERYDAY
from glyphvae.glyphs.scripts import HOOK, LATIN, script_of
from glyphvae.modelfile import ModelFile
from glyphvae.sources import bundle
from glyphvae.sources.pictures import kinds
from glyphvae.sources.pictures.sightings import DROPPED, Proof, Sighting
from glyphvae.studio import downloads, encoding, materials
from glyphvae.studio.refusals import Refusal
from glyphvae.studio.schema import LIMITS, Designs, Files, Format, Photo, Project, Stroke
from glyphvae.studio.shelf import Shelf, choices_of

Answer = dict[str, Any]


def warm_up(file: ModelFile, shelf: Shelf) -> None:
    """Loads the model and all that a draft imports, so that the first stroke does not wait."""
    stroke = Stroke(points=((0, -660), (0, -40), (350, -40)), width=80)
    # A model that cannot draw will say so to each request.
    with suppress(InputError):
        complete(file, shelf, Project(drawings={"L": (stroke,)}, characters="a", draft=True))


def about(file: ModelFile) -> Answer:
    try:
        controls = styling.working_controls(file)
    except InputError:
        controls = []
    return {
        "charset": "".join(char for char in file.charset if not unicodedata.combining(char)),
        "scripts": {
            script: "".join(char for char in file.sight.charset if script_of(char) == script)
            for script in repertoire.scripts_in(file.charset)
            if script != LATIN
        },
        "accents": [
            {"character": mark, "name": _accent_name(mark)}
            for mark in EVERYDAY + HOOK
            if unicodedata.combining(mark)
        ],
        "languages": [
            {"code": language.code, "name": language.name}
            for language in repertoire.offered(file.charset)
        ],
        "controls": {name: RANGES[name] for name in controls},
        "designs": min(max(file.preset.forms, 2), 10),
        "formats": [name for name in get_args(Format) if name != "designspace"],
        "variable": downloads.VARIABLE_FORMATS if "bolder" in controls else (),
        "suffixes": bundle.SUFFIXES,
        "limits": LIMITS,
    }


def _accent_name(mark: str) -> str:
    return unicodedata.name(mark).removeprefix("COMBINING ").removesuffix(" ACCENT").lower()


def upload(shelf: Shelf, request: Files) -> Answer:
    (files,) = shelf.require(key := shelf.add(request.files))
    photos = [files.names[path] for path in files.photos]
    is_lone = len(request.files) == 1
    return {
        "id": key,
        "kind": files.kind,
        "name": request.files[0].name if is_lone else ", ".join(photos) or files.starts[0].name,
        "fonts": [
            {"number": number, "name": start.name, "problem": start.problem}
            for number, start in enumerate(files.starts, 1)
        ],
        "photos": [{"file": number, "name": name} for number, name in enumerate(photos)],
        "ambiguous": bool(files.starts and files.photos),
        "notes": files.notes,
    }


def complete(file: ModelFile, shelf: Shelf, project: Project) -> Answer:
    found = materials.gathered(project, shelf, file.sight)
    if project.draft:
        chars = (typed := project.characters or "") + unicodedata.normalize("NFC", typed)
        font = drafts.draft(file, found.layers, found.design, project.name, chars)
        data = drafts.subset(original.dump(font.tables()), chars)
    else:
        font = pipeline.finish(file, found.source, found.design, project.name, project.characters)
        data = original.dump(font.tables())
    tables, first = original.load(data), found.layers[0]
    characters = original.characters(tables)
    theirs = set().union(*map(drafts.characters_of, found.layers)).difference(font.added)
    kept = (char for char in characters if char in theirs)
    is_whole = project.source and drafts.lacks_nothing(file, first)
    proof = first.proof if project.source and not project.draft else None
    return {
        "font": encoding.text(data),
        "name": family_of(tables, ""),
        "characters": "".join(characters),
        "given": "".join(dict.fromkeys([*font.given, *filter(_is_visible, kept)])),
        "added": "".join(char for char in font.added if char in characters),
        "next": font.least_certain,
        "notes": [shelf.worded(note) for note in font.notes],
        "proof": proof and encoding.jpeg(proof),
        "waiting": found.waiting,
        "provisional": found.is_provisional,
        "nothing_to_add": f"{first.path} already has every character that could be drawn for it."
        if is_whole
        else None,
        "languages": () if project.draft else font.languages,
        "draft": project.draft,
    }


def _is_visible(char: str) -> bool:
    return unicodedata.category(char)[0] not in "CZ"


def designs_of(file: ModelFile, shelf: Shelf, request: Designs) -> Answer:
    char = request.character
    others = {other: drawing for other, drawing in request.drawings.items() if other != char}
    try:
        found = materials.gathered(
            request.model_copy(update={"drawings": others}), shelf, file.sight
        )
    except Refusal as refusal:
        if "waiting" not in refusal.details:
            raise
        return {"designs": []}
    plain = replace(found.design, controls=UNCHANGED, other=None, blend=0)
    most = 1 if request.drawings.get(char) else request.most
    offered = designs.offered(file, found.layers, plain, char, most)
    return {
        "designs": [
            encoding.on_the_pad(outline, found.layers[0].units_per_em)
            | {"pick": pick and pick.name, "chosen": pick == plain.variants.get(char)}
            for pick, outline in offered.items()
        ]
    }


def photo(shelf: Shelf, request: Photo) -> Answer:
    look, choices = shelf.look(request), choices_of(request)
    try:
        source = kinds.source_from([(look, choices)])
        proofs, notes, problem = source.proofs, source.notes, None
    except InputError as error:
        proofs, notes, problem = look.proofs(choices), (), shelf.worded(str(error))
    return {
        "text": request.text or "\n".join(proof.text for proof in proofs).strip(),
        "notes": [shelf.worded(note) for note in notes],
        "problem": problem,
        "pages": [_page(proof) for proof in proofs],
    }


def _page(proof: Proof) -> Answer:
    width, height = proof.picture.size
    letters = [_letter(sighting) for sighting in proof.letters]
    picture = encoding.text(proof.jpeg)
    return {"picture": picture, "width": width, "height": height, "letters": letters}


def _letter(sighting: Sighting) -> Answer:
    left_out = "dropped" if sighting.why == DROPPED else "doubtful"
    return {
        "character": sighting.char,
        "at": sighting.middle,
        "corners": sighting.corners,
        "status": left_out if sighting.why else sighting.state,
        "reason": sighting.why,
    }
