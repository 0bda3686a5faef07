"""Making any glyph bolder, wider or more slanted by geometry alone."""
