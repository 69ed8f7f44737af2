"""The landscapes on which weights move: formulas and networks."""
