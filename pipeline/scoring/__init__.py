"""From counts to weights: the schemes, and the keyword scorer."""
