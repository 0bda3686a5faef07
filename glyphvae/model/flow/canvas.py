"""The square that the network draws on, and the noise levels at which it does."""

from glyphvae.glyphs import glyph

SIZE, MARGIN = 128, 4
# The package's rasters have a narrower margin, so they are the canvas less this much all round.
BORDER = MARGIN - glyph.MARGIN
INNER = slice(BORDER, SIZE - BORDER)
# The network's glyph is tanh(distance / SOFTNESS), with the signed distance in pixels.
SOFTNESS = 2.0
# Each step denoises at one level and leaves the noise of the next.
NOISE_LEVELS = (100.0, 24.0, 10.0, 4.0, 1.5, 0.0)
# The network's unit is about a capital's height. This is that of a typical font, in ems.
USUAL_UNIT = 0.7
