"""The flow model: a set encoder, a planner of boxes, and a denoising decoder. See docs/flow.md."""
