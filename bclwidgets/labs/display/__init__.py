"""The widgets that show a lab, and their JavaScript."""
