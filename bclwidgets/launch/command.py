"""What the command line asks for."""

import argparse
import os
import sys
from importlib.metadata import version
from pathlib import Path

from ..resources import IN_CHECKOUT, NOTEBOOKS
from .compiling import compile_in_background, compile_kernels
from .lessons import copy_lessons
from .servers import serve_app, serve_lessons

_HOME_FOLDER = Path("~", "bclwidgets-lessons")
_DESCRIPTION = """\
  bclwidgets           open the course in JupyterLab
  bclwidgets app       serve the labs with no code in sight, for a lecture
  bclwidgets copy      copy the lessons to the working folder, and stop
  bclwidgets compile   compile the kernels now, so that the first cell need not"""


def main(arguments: list[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    # The command is split off by hand, so that the 8890 of "--port 8890" is not taken for one.
    command = arguments[0] if arguments and not arguments[0].startswith("-") else None
    parser = _parser()
    own, options = parser.parse_known_args(arguments[1:] if command else arguments)
    if command not in (None, "app", "copy", "compile"):
        parser.error(f"there is no command {command!r}. Choose from app, copy and compile.")
    if options and command in ("copy", "compile"):
        parser.error(f"{command} does not take {' '.join(options)}")

    if command == "compile":
        compile_kernels()
    elif command == "copy":
        _lessons(own.folder or _HOME_FOLDER)
    elif command == "app":
        compile_in_background()
        serve_app(options)
    else:
        in_place = IN_CHECKOUT and os.access(NOTEBOOKS, os.W_OK)
        folder = _lessons(own.folder or (NOTEBOOKS if in_place else _HOME_FOLDER))
        compile_in_background()
        serve_lessons(folder, options)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="bclwidgets",
        usage="bclwidgets [app | copy | compile] [options]",
        description=_DESCRIPTION,
        epilog="Other options, such as --port=8890 or --no-browser, go to JupyterLab or Voilà.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=version("bclwidgets"))
    parser.add_argument(
        "--folder",
        "--notebook-dir",
        "--ServerApp.root_dir",
        type=Path,
        metavar="DIR",
        help="the working folder (default: notebooks in a checkout, else ~/bclwidgets-lessons)",
    )
    return parser


def _lessons(folder: Path) -> Path:
    """The working folder, with the lessons in it."""
    try:
        folder = folder.expanduser().resolve()
        news = [] if folder == NOTEBOOKS.resolve() else copy_lessons(NOTEBOOKS, folder)
    except (OSError, RuntimeError) as error:  # RuntimeError: there is no home folder
        sys.exit(f"The lessons cannot be copied to {folder} ({error}). Choose another --folder.")
    # On stderr, which escapes what the terminal cannot show, as Jupyter's own messages are.
    print(f"The lessons are in {folder}", *news, sep="\n", file=sys.stderr)
    return folder
