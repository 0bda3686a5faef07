"""The package's imports keep to the order in docs/architecture.md."""

import ast
import graphlib
from pathlib import Path

import glyphvae

PACKAGE = Path(glyphvae.__file__).parent
ORDER = [
    {"errors", "files", "progress", "runtime"},
    {"glyphs"},
    {"sources"},
    {"corpus"},
    {"presets", "modelfile", "run_settings"},
    {"model"},
    {"training"},
    {"evaluation"},
    {"tracing"},
    {"finishing"},
    {"fontfile"},
    {"completion"},
    {"explore"},
    {"api", "serving", "importing", "__init__"},
    {"studio"},
    {"cli", "__main__"},
]
RANKS = {name: rank for rank, names in enumerate(ORDER) for name in names}
MODULES = {
    ".".join(path.relative_to(PACKAGE).with_suffix("").parts): path
    for path in PACKAGE.rglob("*.py")
}


def named_in(path):
    """Every dotted name that a file imports, inside functions too."""
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (node.module, *(f"{node.module}.{alias.name}" for alias in node.names))


IMPORTS = {
    module: {n.removeprefix("glyphvae.") for n in named_in(path) if n.startswith("glyphvae.")}
    & MODULES.keys()
    for module, path in MODULES.items()
}


def test_imports_point_up_the_list_only():
    def rank(module):
        return RANKS[module.partition(".")[0]]

    assert not [(a, b) for a, others in IMPORTS.items() for b in others if rank(b) > rank(a)]


def test_no_modules_import_each_other_in_a_circle():
    assert set(graphlib.TopologicalSorter(IMPORTS).static_order()) == set(MODULES)


def test_completion_exploring_and_the_studio_reach_no_network():
    allowed = {"model.generators", "model.styles", "model.manifold", "model.precedents"}
    for module, path in MODULES.items():
        if module.startswith(("completion.", "explore.", "studio.")):
            assert {name for name in IMPORTS[module] if name.startswith("model.")} <= allowed
            assert not {"keras", "tensorflow"} & set(named_in(path)), module
