import mimetypes

from fastapi.testclient import TestClient

from glyphvae import modelfile
from glyphvae.studio import app


def test_scripts_have_their_type_whatever_the_system_says():
    mimetypes.add_type("text/plain", ".js")
    client = TestClient(app.create_app(modelfile.inspect(), "testserver"))
    assert client.get("/studio.js").headers["content-type"].startswith("text/javascript")
