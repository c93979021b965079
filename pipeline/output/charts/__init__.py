"""Pictures of the rows of `terms`, for files, the site and the report alike."""
