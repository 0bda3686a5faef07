"""Answers TensorFlow Serving's row-format predict requests from a SavedModel, and prints its port.

It is not TensorFlow Serving, which neither Debian nor conda-forge packages.
"""

import json
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer

import tensorflow as tf

sys.modules["glyphvae"] = None  # Importing it now fails, even where it is installed.
MODEL = tf.saved_model.load(sys.argv[1])


def predictions(body):
    signature = MODEL.signatures[body.get("signature_name", "serving_default")]
    specs = signature.structured_input_signature[1]
    columns = {name: [row[name] for row in body["instances"]] for name in body["instances"][0]}
    outputs = signature(**{name: tf.constant(columns[name], specs[name].dtype) for name in columns})
    rows = zip(*(output.numpy().tolist() for output in outputs.values()), strict=True)
    return [dict(zip(outputs, row, strict=True)) for row in rows]


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        try:
            status, answer = 200, {"predictions": predictions(body)}
        except tf.errors.InvalidArgumentError as error:
            status, answer = 400, {"error": error.message}
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(answer, default=bytes.decode).encode())


server = HTTPServer(("127.0.0.1", 0), Handler)
print(server.server_port, flush=True)
server.serve_forever()
