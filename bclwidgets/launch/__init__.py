"""The `bclwidgets` command."""

from .command import main
from .servers import allow_uploads

__all__ = ["allow_uploads", "main"]
