"""Give it a few letters and it returns the whole font."""
