"""The networks of the paper's Appendix A."""
