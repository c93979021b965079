"""From tokens to counts."""
