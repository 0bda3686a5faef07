"""Gives made letters the stems, heights, parts and side bearings of the given ones."""
