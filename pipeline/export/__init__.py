"""The document-term matrix, and the files and databases that it is exported to."""
