"""Many fonts on disk: preparing, splits and metadata."""
