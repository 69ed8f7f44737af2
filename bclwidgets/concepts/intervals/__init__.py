"""Concepts that are intervals of the number line, summed over exactly."""
