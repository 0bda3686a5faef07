"""Writing designers' sources: UFO and Glyphs."""
