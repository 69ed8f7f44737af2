"""Binder's steps, for real but without Docker: the conda environment, `postBuild` and `start`.

    python -m benchmarks.binder FOLDER

It needs Linux, git and micromamba, builds the last commit in FOLDER, and runs on one core under a
URL prefix. Run as root, it does all but the conda step as the user "nobody".
"""

import os
import subprocess
import sys
from pathlib import Path

from benchmarks.start_up import LABS, first_picture, megabytes
from tests.browser.driver import Server, Tab, chromium
from tests.lessons.lesson import NOTEBOOKS

PREFIX = "/binder/jupyter/user/student"


def main(folder: Path) -> None:
    home, conda = folder / "home", folder / "conda"
    subprocess.run(["git", "clone", "--quiet", Path(__file__).parent.parent, home], check=True)
    create = ["micromamba", "create", "--yes", "--quiet", "--prefix", conda]
    subprocess.run([*create, "--file", home / "binder" / "environment.yml"], check=True)
    (home / ".jupyter").mkdir()
    user = {"user": "nobody"} if os.geteuid() == 0 else {}
    if user:
        subprocess.run(["chown", "-R", "nobody", folder], check=True)
    env = {"HOME": str(home), "PATH": f"{conda / 'bin'}:{os.environ['PATH']}"}
    subprocess.run(
        ["bash", home / "binder" / "postBuild"], env=os.environ | env, check=True, **user
    )
    compiled = set(home.rglob("*.nbc"))

    start = ["taskset", "--cpu-list", "0", "bash", home / "binder" / "start"]
    lab = ["jupyter-lab", "--expose-app-in-browser", f"--ServerApp.base_url={PREFIX}"]
    server = Server(home, [*start, *lab], env, stock=True, prefix=PREFIX, **user)
    try:
        with chromium() as browser:
            tab = Tab(browser, server)
            for name in LABS:
                print(f"{name}: first picture in {first_picture(tab, name):.1f} s", flush=True)
            print("MB, by lesson:", *(f"{megabytes(tab, lesson):.0f}" for lesson in NOTEBOOKS[1:]))
            print("Requests to other hosts:", tab.outside)
    finally:
        server.close()
    left = sorted(path.name for path in set(home.rglob("*.nbc")) - compiled)
    print(f"Kernels in the image: {len(compiled)}. Compiled for the student: {left}")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
