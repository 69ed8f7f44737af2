"""What each column means: a name, an id, a number, a category or a label."""
