"""Starting JupyterLab or Voilà, with defaults that the user's own options override."""

import os
from pathlib import Path
from typing import Any

FIRST_LESSON = "00-start.ipynb"
APP = Path(__file__).parent.parent / "labs" / "app.ipynb"
UPLOAD_LIMIT = 100_000_000


def serve_lessons(folder: Path, options: list[str]) -> None:
    from jupyterlab.labapp import LabApp

    defaults = {
        "ServerApp.root_dir": folder,
        "ServerApp.allow_root": True,
        "LabApp.default_url": f"/lab/tree/{FIRST_LESSON}",
        # Nothing is asked of the internet.
        "LabApp.news_url": None,
        "LabApp.check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
        "LabApp.extension_manager": "readonly",
    }
    _serve(LabApp, "ServerApp", defaults, options)


def serve_app(options: list[str]) -> None:
    from voila.app import Voila

    _serve(Voila, "Voila", {"Voila.auto_token": True}, [str(APP), *options])


def allow_uploads() -> dict[str, int]:
    """The `tornado_settings` that let large uploads through. Kernels are told of the new limit.

    An upload travels as one websocket message, and Tornado hangs up at 10 MiB by default.
    """
    os.environ["BCLWIDGETS_UPLOAD_LIMIT"] = str(UPLOAD_LIMIT)
    return {"websocket_max_message_size": UPLOAD_LIMIT + 1_000_000}


def _serve(application: Any, server: str, defaults: dict[str, Any], options: list[str]) -> None:
    """Start the application. `server` is the class that its network settings belong to."""
    # Lessons run in this environment, whatever other "python3" kernel the user has registered.
    os.environ.setdefault("JUPYTER_PREFER_ENV_PATH", "1")
    given = {_setting(option) for option in options if option.startswith("-")}
    defaults = defaults | {f"{server}.ip": "127.0.0.1"}
    tornado_settings = {} if "tornado_settings" in given else allow_uploads()
    # Jupyter refuses a setting that is given twice.
    kept = [f"--{name}={value}" for name, value in defaults.items() if _setting(name) not in given]
    application.launch_instance(kept + options, tornado_settings=tornado_settings)


def _setting(option: str) -> str:
    """The same for --allow-root and --ServerApp.allow_root=True."""
    return option.partition("=")[0].lstrip("-").rpartition(".")[2].replace("-", "_")
