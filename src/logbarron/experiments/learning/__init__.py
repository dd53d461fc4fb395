"""Learning from samples: learning curves, planted frequencies and the fitted Figure 1."""
