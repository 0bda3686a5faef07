"""What all commands share: parsing, help, and ending with one line instead of a traceback."""

import atexit
import gc
import io
import logging
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NoReturn

from absl import flags

from glyphvae.cli.arguments import expand_flags, expand_operands
from glyphvae.errors import InputError

_OBJECTS_BETWEEN_COLLECTIONS = 50_000


@dataclass(frozen=True)
class Command:
    """`run` takes the parsed flags and one argument for each of `operands`; `X...` repeats."""

    summary: str
    operands: tuple[str, ...]
    define_flags: Callable[[flags.FlagValues], None]
    run: Callable[..., None]

    def main(self, name: str, arguments: Sequence[str]) -> None:
        if isinstance(sys.stdout, io.TextIOWrapper):
            # A name that the terminal cannot show must not fail a job that is done.
            sys.stdout.reconfigure(errors="backslashreplace")
        values = flags.FlagValues()
        self.define_flags(values)
        usage = " ".join(["Usage:", name, *self.operands, "[flags]"])
        if {"-h", "-help", "--help"} & set(arguments):
            print(f"{usage}\n\n{self.summary}\n\n{_describe(values)}")
            return
        _log_to_terminal()
        # Otherwise the collector spends over a second rescanning TensorFlow's modules.
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        atexit.register(gc.freeze)
        try:
            operands = expand_operands(values([name, *arguments])[1:])
            expand_flags(values)
            extra = len(operands) - len(self.operands)
            if extra < 0 or (extra and not "".join(self.operands).endswith("...")):
                fail(f"too {'few' if extra < 0 else 'many'} arguments. {usage}", 2)
            self.run(values, *operands)
        except flags.Error as error:
            fail(f"{error} (see {name} --help)", 2)
        except (InputError, OSError) as error:
            fail(error)
        except KeyboardInterrupt:
            sys.exit(130)


def fail(problem: str | Exception, status: int = 1) -> NoReturn:
    complain(problem)
    sys.exit(status)


def complain(problem: str | Exception) -> None:
    if isinstance(problem, OSError) and problem.filename:
        problem = f"{problem.filename}: {problem.strerror}"
    print("error:", " ".join(str(problem).splitlines()), file=sys.stderr)


def _describe(values: flags.FlagValues) -> str:
    lines = []
    for flag in (values[name] for name in values):
        default = f" Default: {flag.default_unparsed}." if flag.default_unparsed else ""
        text = flags.text_wrap(flag.help + default, 88, indent=" " * 6)
        lines.append(f"  --{flag.name}\n{text}")
    return "\n".join(lines)


def _log_to_terminal() -> None:
    logging.basicConfig(format="%(message)s", level=logging.ERROR, force=True)
    logging.getLogger("glyphvae").setLevel(logging.INFO)
