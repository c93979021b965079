"""From sources to batches of documents."""
