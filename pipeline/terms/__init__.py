"""Terms of the whole corpus, and of groups of documents."""
