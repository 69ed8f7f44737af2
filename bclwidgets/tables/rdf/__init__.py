"""Triples: reading them, what follows from them, and their embedding as vectors."""
