"""Exercises that check themselves."""

from .checking import check, hint, solution

__all__ = ["check", "hint", "solution"]
