"""Other weights of a font from its own points, so that all of them interpolate."""
