"""Draws training fonts from their outlines, each changed at random. Lengths are in cap heights."""
