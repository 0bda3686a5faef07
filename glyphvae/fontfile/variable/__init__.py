"""A font with a weight axis, as one file or as a designspace."""
