"""The ways to install, away from the checkout."""

import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
import yaml

CHECKOUT = Path(__file__).parent.parent
SHIPPED = [
    "pyproject.toml",
    "README.md",
    "LICENSE",
    ".gitignore",
    "bclwidgets",
    "data",
    "notebooks",
]
PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
OFFLINE = ["--no-deps", "--no-index", "--no-build-isolation", "--no-cache-dir"]


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def files_in(folder):
    paths = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return {
        path for path in paths if not any(part.startswith((".", "__py")) for part in path.parts)
    }


def test_conda_has_the_same_dependencies():
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text("utf-8"))["project"]
    conda = yaml.safe_load((CHECKOUT / "environment.yml").read_text("utf-8"))
    python, pip, *others, by_pip = conda["dependencies"]
    assert sorted(others + by_pip["pip"]) == sorted(project["dependencies"])
    assert pip == "pip"
    assert int(python.removeprefix("python=3.")) >= int(project["requires-python"].split(".")[1])


def test_binder_uses_the_conda_environment():
    link = CHECKOUT / "binder" / "environment.yml"
    # Git on Windows checks a link out as a file that holds its target.
    target = link.readlink().as_posix() if link.is_symlink() else link.read_text()
    assert target == "../environment.yml"


def install(route, folder):
    """Install a copy of the project by way of a wheel or a git URL, then delete the copy."""
    (source := folder / "source").mkdir()
    for name in SHIPPED:
        if (CHECKOUT / name).is_dir():
            junk = shutil.ignore_patterns("__pycache__")
            shutil.copytree(CHECKOUT / name, source / name, ignore=junk)
        else:
            shutil.copy(CHECKOUT / name, source)
    if route == "wheel":
        run(*PIP, "wheel", *OFFLINE, "--wheel-dir", folder, source)
        (requirement,) = folder.glob("*.whl")
    else:
        if not shutil.which("git"):
            pytest.skip("git is not installed")
        git = ["git", "-c", "user.name=test", "-c", "user.email=", "-c", "commit.gpgsign=false"]
        for step in ["init"], ["add", "."], ["commit", "--no-verify", "--message", "Copy"]:
            run(*git, *step, cwd=source)
        requirement = f"git+{source.as_uri()}"
    run(*PIP, "install", *OFFLINE, "--target", folder / "où ça", requirement)
    source.rename(folder / "gone")
    return folder / "où ça"


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_an_install_has_everything_and_hands_out_the_lessons(route, tmp_path):
    site, home = install(route, tmp_path), tmp_path / "Zoë at home"
    assert files_in(site / "bclwidgets") >= files_in(CHECKOUT / "bclwidgets")
    env = os.environ | {"PYTHONPATH": str(site), "HOME": str(home), "USERPROFILE": str(home)}
    (command,) = (site / "bin").glob("bclwidgets*")
    run(command, "copy", cwd=tmp_path, env=env)
    assert files_in(home / "bclwidgets-lessons") == files_in(CHECKOUT / "notebooks")
    code = """
import bclwidgets as bcl
from bclwidgets import resources, tables
assert not resources.IN_CHECKOUT
print(bcl.load_objects("toy").shape, bcl.load_objects("animals").shape, tables.read_triples().ndim)
"""
    assert run(sys.executable, "-c", code, cwd=tmp_path, env=env) == "(96, 11) (62, 12) 2\n"


def test_it_runs_where_nothing_can_be_cached(tmp_path):
    site = install("wheel", tmp_path)
    # A file in the way stops even root from making a folder.
    for package in site.rglob("__init__.py"):
        shutil.rmtree(package.with_name("__pycache__"), ignore_errors=True)
        package.with_name("__pycache__").touch()
    (blocked := tmp_path / "blocked").touch()
    places = ["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"]
    env = os.environ | {"PYTHONPATH": str(site)} | dict.fromkeys(places, str(blocked / "below"))
    code = """
import bclwidgets as bcl
print(bcl.learn_concepts(bcl.load_objects("toy"), {"dog": ["dog1", "dog2"]}).inness["dog"].idxmax())
"""
    assert run(sys.executable, "-c", code, cwd=tmp_path, env=env).startswith("dog")
    assert not list(tmp_path.rglob("*.nbi"))


@pytest.mark.parametrize("skip", ["pytest.importorskip('absent')", "def test(): pytest.skip('no')"])
def test_a_skip_fails_when_asked_to(skip, tmp_path):
    shutil.copy(CHECKOUT / "conftest.py", tmp_path)
    (tmp_path / "test_skips.py").write_text(f"import pytest\n{skip}\n")
    (tmp_path / "test_passes.py").write_text("def test(): pass\n")

    def passes(strict):
        env = os.environ | {"BCLWIDGETS_NO_SKIPS": strict, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        return (
            subprocess.run([sys.executable, "-m", "pytest"], cwd=tmp_path, env=env).returncode == 0
        )

    assert (passes(""), passes("1")) == (True, False)
