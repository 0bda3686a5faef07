"""A file a character, and SVG."""
