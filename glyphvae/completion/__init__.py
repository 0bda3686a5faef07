"""From a source and a generator to a font."""
