"""Which recipe a run has before `--set`. A preset may change between releases; a run's may not."""

from contextlib import suppress

from glyphvae import modelfile
from glyphvae.errors import InputError
from glyphvae.presets import ConvolutionalPreset, Preset
from glyphvae.run_settings import RunSettings
from glyphvae.training.run_folder import RunFolder


def recipe_for(named: Preset, run: RunSettings) -> Preset:
    """That of the run being resumed, or else `named` with the decoder of the starting weights."""
    for path in RunFolder(run.model_dir).checkpoints():
        with suppress(InputError):
            begun = modelfile.inspect(path).preset
            return begun if begun.name == named.name else named
    if run.start_from and isinstance(named, ConvolutionalPreset):
        start = modelfile.inspect(run.start_from).preset
        if isinstance(start, ConvolutionalPreset):
            decoder = {"bare_transposes": start.bare_transposes, "output_scale": start.output_scale}
            return named.changed(decoder)
    return named
