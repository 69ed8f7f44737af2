"""Networks that learn from rules and labels. `equations.py` states the model."""
