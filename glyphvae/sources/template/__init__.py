"""Printable pages of boxes to write letters in, and reading photos and scans of them."""
