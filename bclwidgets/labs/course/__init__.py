"""The labs of the course, none of which knows of another."""
