"""The studio: one page, and the JSON API under it. docs/studio.md describes both."""
