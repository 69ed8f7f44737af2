"""Markov chains over prototypes and precisions."""
