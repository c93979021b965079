"""From counts to answers: keywords, hits, neighbours and groups."""
