"""Views of a table and of a posterior: why it generalises so, and how far to trust it."""
