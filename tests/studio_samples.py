"""A studio in this process, and the parts of requests to it."""

import base64
import io
import zipfile
from functools import cache
from pathlib import Path

from fastapi.testclient import TestClient

from glyphvae import modelfile
from glyphvae.studio.app import create_app

EXAMPLE = Path(__file__).parent.parent / "examples" / "Partial.ttf"
SVG = b'<svg viewBox="0 0 100 100"><path d="M20 10H35V75H70V90H20Z"/></svg>'


def pen(*points, width=80, erase=False):
    return {"points": points, "width": width, "erase": erase}


STEM = [pen((500, -660), (500, -40))]
H = [*STEM, pen((900, -660), (900, -40)), pen((500, -360), (900, -360))]
SMALL = {"drawings": {"H": H}, "characters": "Hn"}


@cache
def client():
    return TestClient(create_app(modelfile.inspect(), "testserver"))


def post(route, **body):
    response = client().post(f"/api/{route}", json=body)
    assert response.status_code == 200, response.text
    return response if route == "download" else response.json()


def refused(route, **body):
    response = client().post(f"/api/{route}", json=body)
    return response.json() | {"status": response.status_code}


def completed(**project):
    answer = post("complete", **project)
    return answer, io.BytesIO(base64.b64decode(answer["font"]))


def files(named):
    return [{"name": name, "data": base64.b64encode(data).decode()} for name, data in named.items()]


def uploaded(named):
    return post("uploads", files=files(named))


def zipped(named):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in named.items():
            archive.writestr(name, data)
    return stream.getvalue()


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist() if not name.endswith("/")}
