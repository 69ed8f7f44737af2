"""Where the bundled data and lessons are."""

from pathlib import Path

_PACKAGE = Path(__file__).parent

# A wheel carries both folders inside the package; a checkout keeps them beside it.
IN_CHECKOUT = not (_PACKAGE / "bundled").is_dir()
_ROOT = _PACKAGE.parent if IN_CHECKOUT else _PACKAGE / "bundled"

DATA = _ROOT / "data"
NOTEBOOKS = _ROOT / "notebooks"
