"""From drawn glyphs to a typeface: heights, accents, derived glyphs and kerning."""
