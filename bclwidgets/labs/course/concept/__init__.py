"""The concept lab: its settings, its controls, and one module for each view of a posterior."""
