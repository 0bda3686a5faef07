"""A raster or a field to curves."""
