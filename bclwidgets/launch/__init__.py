"""The `bclwidgets` command."""

from .command import main
from .servers import configure

__all__ = ["configure", "main"]
