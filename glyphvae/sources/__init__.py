"""Readers that turn files into glyphs."""
