"""Traits that a rule keeps better than the network: outlines, pixels, dots, all capitals."""
