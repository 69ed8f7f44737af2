"""What many runs or other paths show: the best friction, and the action."""
