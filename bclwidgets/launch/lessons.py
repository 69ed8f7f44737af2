"""Keeping a student's folder supplied with lessons, without ever losing their work."""

import hashlib
import itertools
import json
from pathlib import Path

# The checksum of each file as it was last handed out. A file that still has it is not edited.
RECORD = ".bclwidgets-lessons.json"


def copy_lessons(source: Path, folder: Path) -> list[str]:
    """Bring `folder` up to date, and say which lessons have changed.

    A missing file is copied, and one that is just as it was handed out is replaced by its new
    version. Any other is the student's: its new version is put beside it, once.
    """
    folder.mkdir(parents=True, exist_ok=True)
    record = _read_record(folder / RECORD)
    handed_out, news = dict(record), []
    for original in sorted(source.rglob("*")):
        name = original.relative_to(source).as_posix()
        if not original.is_file() or "/." in f"/{name}":
            continue
        content, target = original.read_bytes(), folder / name
        handed_out[name] = _checksum(content)
        if _create(target, content) or handed_out[name] in (record.get(name), _held(target)):
            continue
        if name in record and _held(target) == record[name]:
            _replace(target, content)
            news += [f"Updated {name}."] * (target.suffix == ".ipynb")
        else:
            news.append(f"Kept your {name}. The new version is {_put_beside(target, content)}.")
    if handed_out != record:
        _replace(folder / RECORD, json.dumps(handed_out, indent=1).encode())
    return news


def _read_record(path: Path) -> dict[str, str]:
    try:
        return dict(json.loads(path.read_bytes()))
    except (OSError, ValueError, TypeError):  # with no record, every file counts as edited
        return {}


def _checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _held(path: Path) -> str | None:
    """The checksum of a plain file. A link is the student's own arrangement."""
    return _checksum(path.read_bytes()) if path.is_file() and not path.is_symlink() else None


def _create(path: Path, content: bytes) -> bool:
    """Write the file unless something has that name already."""
    if path.is_symlink() or path.exists():
        return False
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("xb") as file:
        file.write(content)
    return True


def _replace(path: Path, content: bytes) -> None:
    draft = path.with_name(f".{path.name}.bclwidgets-draft")
    draft.write_bytes(content)
    draft.replace(path)


def _put_beside(path: Path, content: bytes) -> str:
    marks = itertools.chain(["new"], (f"new {count}" for count in itertools.count(2)))
    places = (path.with_stem(f"{path.stem} ({mark})") for mark in marks)
    return next(p.name for p in places if _create(p, content) or _held(p) == _checksum(content))
