"""From glyphs to outlines, and from outlines to font files."""
