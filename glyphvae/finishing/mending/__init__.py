"""Finding and repairing glyphs that were drawn broken."""
