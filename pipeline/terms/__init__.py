"""Questions about the whole corpus: its top terms, groups compared, and a term's contexts."""
