"""Similar documents: neighbours, story groups and shared terms."""
