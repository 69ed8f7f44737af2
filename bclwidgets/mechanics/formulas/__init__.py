"""The formula language: from text to a tape that gives V, its gradient and bounds on them."""
