"""Font files and designers' sources."""
