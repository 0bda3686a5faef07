"""The layout tables that a font gains, and the same rules as a source's feature text."""
