"""From tokens to counts, and from counts to weights."""
