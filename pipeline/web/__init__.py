"""The local site and its JSON API."""
