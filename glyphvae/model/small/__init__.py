"""The 64-pixel attentive network."""
