"""Install the course in .venv beside this file, then open it or test it. Needs only Python 3.11+.

python run.py [options]         open the course; options go to the bclwidgets command
python run.py test [options]    run the tests; options go to pytest
"""

import hashlib
import os
import signal
import subprocess
import sys
import venv
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent
VENV = CHECKOUT / ".venv"
WINDOWS = os.name == "nt"
PYTHON = str(VENV / "Scripts" / "python.exe" if WINDOWS else VENV / "bin" / "python")


def succeeds(*command: str) -> bool:
    return subprocess.run(command, capture_output=True).returncode == 0


def find_pip() -> list:
    """A pip that installs into .venv. Debian's and Ubuntu's Python may lack ensurepip."""
    if succeeds(PYTHON, "-m", "pip", "--version") or succeeds(PYTHON, "-m", "ensurepip"):
        return [PYTHON, "-m", "pip"]
    borrowed = [sys.executable, "-m", "pip", "--python", PYTHON]
    if succeeds(*borrowed, "--version"):
        return borrowed
    sys.exit(
        "This Python has no pip. On Debian or Ubuntu, first run: sudo apt install python3-venv"
    )


def install(requirement: str) -> None:
    """Install once, and again when the dependencies change or the folder moves."""
    if not Path(PYTHON).exists():
        for link in (VENV / "bin").glob("python*"):  # left dangling by a Python that is gone
            link.unlink()
        venv.create(VENV, symlinks=not WINDOWS)
    state = (CHECKOUT / "pyproject.toml").read_bytes() + bytes(CHECKOUT)
    state += (VENV / "pyvenv.cfg").read_bytes()
    stamp = VENV / f"installed-{hashlib.sha256(state).hexdigest()[:16]}"
    if stamp.exists() and requirement in stamp.read_text():
        return
    print(f"Installing in {VENV}. This takes a few minutes, once.", file=sys.stderr)
    if subprocess.call([*find_pip(), "install", "--editable", requirement], cwd=CHECKOUT):
        sys.exit("The installation failed: see pip's message above. It needs the internet, once.")
    stamp.write_text(requirement)


def hand_over(*arguments: str) -> None:
    # Before Python 3.13, Windows misreads the accents in the path of an editable install.
    os.environ["PYTHONPATH"] = str(CHECKOUT)
    if not WINDOWS:
        os.execv(PYTHON, [PYTHON, *arguments])
    signal.signal(signal.SIGINT, lambda *_: None)  # the console sends Ctrl-C to the child too
    sys.exit(subprocess.call([PYTHON, *arguments]))


if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036 (this file is run by whatever Python there is)
        sys.exit(f"The course needs Python 3.11 or newer, and this is {sys.version.split()[0]}.")
    if sys.argv[1:2] == ["test"]:
        install(".[test]")
        os.chdir(CHECKOUT)
        hand_over("-m", "pytest", *sys.argv[2:])
    else:
        install(".")
        hand_over("-m", "bclwidgets", *sys.argv[1:])
