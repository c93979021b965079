"""From rows to terminals, files and pages."""
