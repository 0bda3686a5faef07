"""Traits that a rule keeps better than the network: outlines, shadows, pixels, all capitals."""
