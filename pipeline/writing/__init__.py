"""From rows and matrices to terminals, files and databases."""
