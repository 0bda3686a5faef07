"""Photos, scans and templates."""
