"""A prior, a table and its examples: checked, scaled, and given a compiled likelihood."""
