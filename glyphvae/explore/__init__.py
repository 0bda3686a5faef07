"""Moving about the manifold of fonts, and looking at it (§6.2, §6.3)."""
