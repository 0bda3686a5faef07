"""Weights of a narrow flow model, named and shaped as its PyTorch implementation has them."""

import zlib

import numpy as np

TOKEN, STYLE, FINE, FINEST, LATENT = 24, 16, 8, 4, 8


def _under(prefix, *layers):
    return {f"{prefix}.{name}": shape for layer in layers for name, shape in layer.items()}


def _linear(name, inputs, outputs, *window):
    return {f"{name}.weight": (outputs, inputs, *window), f"{name}.bias": (outputs,)}


def _mlp(name, inputs, hidden=STYLE, outputs=STYLE):
    return _under(name, _linear("up", inputs, hidden), _linear("down", hidden, outputs))


def _conv_block(name, size):
    convolutions = (_linear(part, size, size, 3, 3) for part in ("first", "second"))
    return _under(name, _linear("film", STYLE, 2 * size), *convolutions)


def _block(name, looks=False):
    layers = [_linear("film", STYLE, 6 * TOKEN), _mlp("mlp", TOKEN, 4 * TOKEN, TOKEN)]
    products = {"qkv": 3, "out": 1} | ({"look_q": 1, "look_kv": 2, "look_out": 1} if looks else {})
    layers += [_linear(part, TOKEN, times * TOKEN) for part, times in products.items()]
    return _under(name, *layers, dict.fromkeys(["sharpness", "look_sharpness"][: 1 + looks], (6,)))


def _stem(name):
    layers = _linear("patches", 64, FINE) | _linear("places", 24, FINE) | _conv_block("block", FINE)
    layers |= _linear("merge", 4 * FINE, TOKEN) | _linear("styled", STYLE, TOKEN)
    return _under(name, layers, {"positions": (64, TOKEN)})


def _shapes(characters):
    both = {f"{name}.weight": (characters, STYLE) for name in ("chars", "given_chars")}
    both |= _mlp("metrics", 64) | _mlp("change", 3) | _mlp("mix", STYLE, 2 * STYLE)
    both |= _linear("latent", LATENT, STYLE)
    planner = _linear("codes", STYLE, STYLE) | _linear("forms", STYLE, 44) | {"sharpness": (3, 4)}
    for n in range(3):
        planner |= _mlp(f"mlps.{n}", STYLE, 2 * STYLE) | _linear(f"kv.{n}", STYLE, 2 * STYLE)
        planner |= _linear(f"q.{n}", STYLE, STYLE) | _linear(f"out.{n}", STYLE, STYLE)
    head = _linear("split", TOKEN, 4 * FINE) | _linear("skip", FINE, FINE)
    head |= _conv_block("first", FINE) | _conv_block("second", FINE) | _conv_block("third", FINEST)
    head |= _linear("finer", FINE, 4 * FINEST) | _linear("pixels", FINEST, 16, 3, 3)
    shapes = both | _under("planner", both, planner) | _under("head", head) | _mlp("noise", 9)
    shapes |= _stem("stem") | _block("blocks.0", looks=True) | _block("blocks.1")
    shapes |= _stem("given_stem") | _block("given_blocks.0") | _block("given_blocks.1")
    shapes |= _mlp("given_metrics", 64) | _mlp("code", TOKEN, TOKEN)
    return shapes | _mlp("posterior", STYLE, STYLE, 2 * LATENT)


def reference_tensors(characters):
    tensors = {}
    for name, shape in _shapes(characters).items():
        noise = np.random.RandomState(zlib.crc32(name.encode())).standard_normal(shape)
        tensors[name] = noise * (0.7 / np.sqrt(np.prod(shape[1:])) if len(shape) > 1 else 0.1)
    tensors["usual"], tensors["trust"] = np.linspace([0, 50], [-0.3, 10], characters).T
    tensors["spectrum"] = 4000 * (1 + np.add.outer(np.arange(128), 2 * np.arange(128))) ** -2.5
    return {name: np.ascontiguousarray(tensor, np.float32) for name, tensor in tensors.items()}


def given_arrays():
    """Two glyphs' rasters and metrics: a ring and a leaning bar."""
    y, x = np.mgrid[-61.5:62, -61.5:62]
    rasters = np.clip([10 - abs(np.hypot(x, y) - 50), 15 - abs(x + 0.5 * y)], 0, 1)
    metrics = [[40, -10, 660, 710, 700], [60, 0, 420, 500, 470]]
    return rasters.astype(np.float32), np.array(metrics, np.float32)
