"""Flags that several commands take."""

from absl import flags

from glyphvae.glyphs import charsets


def define_model(values: flags.FlagValues) -> None:
    about = "A .keras file or a training folder. Default: the shipped model."
    flags.DEFINE_string("model", None, about, flag_values=values)


def define_force(values: flags.FlagValues) -> None:
    about = "Replaces files that already exist. An input is never replaced."
    flags.DEFINE_bool("force", False, about, flag_values=values)


def define_charset(values: flags.FlagValues) -> None:
    about = f"Named character sets, from {', '.join(charsets.NAMED)}. Default: latin."
    flags.DEFINE_list("charset", None, about, flag_values=values)
    about = "Characters to add to --charset or, without it, the whole character set."
    flags.DEFINE_string("characters", None, about, flag_values=values)


def chosen_charset(values: flags.FlagValues) -> str | None:
    if values.charset is None and values.characters is None:
        return None
    return charsets.choose(values.charset or [], values.characters or "")


def required(values: flags.FlagValues, name: str) -> str:
    if not values[name].value:
        raise flags.IllegalFlagValueError(f"--{name} is required")
    return str(values[name].value)
