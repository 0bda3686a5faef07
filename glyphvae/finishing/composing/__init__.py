"""Characters that are built from others, and the anchors that marks attach by."""
