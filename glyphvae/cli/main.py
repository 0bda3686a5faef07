"""The glyphvae command."""

import sys
from importlib import metadata

from glyphvae.cli import (
    complete,
    explore,
    export,
    fonts,
    import_weights,
    pack,
    prepare,
    studio,
    template,
)
from glyphvae.cli.command import fail

COMMANDS = {
    "complete": complete.COMMAND,
    "fonts": fonts.COMMAND,
    "template": template.COMMAND,
    "studio": studio.COMMAND,
    **explore.COMMANDS,
    "prepare": prepare.COMMAND,
    "import": import_weights.COMMAND,
    "pack": pack.COMMAND,
    "export": export.COMMAND,
}


def main(arguments: list[str] | None = None) -> None:
    name, *rest = (sys.argv[1:] if arguments is None else arguments) or ["--help"]
    if name in COMMANDS:
        COMMANDS[name].main(f"glyphvae {name}", rest)
    elif name == "--version":
        print(metadata.version("glyphvae"))
    elif name in ("-h", "--help", "help"):
        print("Usage: glyphvae COMMAND [--help]\n")
        for name, command in COMMANDS.items():
            print(f"  {name:<12}{command.summary}")
    else:
        fail(f"no command is named {name!r}; choose from {', '.join(COMMANDS)}", 2)
