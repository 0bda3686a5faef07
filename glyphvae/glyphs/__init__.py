"""The shared vocabulary: character sets, rasters, metrics and outlines."""
