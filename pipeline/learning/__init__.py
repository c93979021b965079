"""Learning a user's tags from examples: proposals for a document, evidence for each, and a ranker that weighs it."""
