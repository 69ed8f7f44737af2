"""Starting JupyterLab or Voilà, with defaults that the user's own options override."""

import os
from pathlib import Path
from typing import Any

FIRST_LESSON = "00-start.ipynb"
APP = Path(__file__).parent.parent / "labs" / "app.ipynb"
CONNECTION = "bclwidgets.launch.connection.PromptConnection"
UPLOAD_LIMIT = 100_000_000
_ENVELOPE = 100_000  # bytes that an upload's message may hold besides the file
# Voilà's page asks a CDN for icons that it already has, and would wait on a bad network.
_OWN_STYLES = "frame-ancestors 'self'; style-src 'self' 'unsafe-inline' blob: data:"


def serve_lessons(folder: Path, options: list[str]) -> None:
    _prefer_own_kernel()
    from jupyterlab.labapp import LabApp

    defaults = {
        "ServerApp.ip": "127.0.0.1",
        "ServerApp.root_dir": folder,
        "ServerApp.allow_root": True,
        "ServerApp.kernel_websocket_connection_class": CONNECTION,
        "LabApp.default_url": f"/lab/tree/{FIRST_LESSON}",
        "LabApp.extension_manager": "readonly",  # the usual one fetches a catalogue
    }
    server = LabApp.initialize_server(_arguments(defaults, options))
    allow_uploads(server.web_app.settings).setdefault("page_config_hook", _without_news)
    server.start()


def serve_app(options: list[str]) -> None:
    _prefer_own_kernel()
    from voila.app import Voila

    defaults = {
        "Voila.ip": "127.0.0.1",
        "Voila.auto_token": True,
        "Voila.kernel_websocket_connection_class": CONNECTION,
    }
    server = Voila.instance()
    server.initialize([str(APP), *_arguments(defaults, options)])
    headers = allow_uploads(server.tornado_settings).setdefault("headers", {})
    headers.setdefault("Content-Security-Policy", _OWN_STYLES)
    server.start()


def configure(config: Any) -> None:
    """For `jupyter_server_config.py`: make another Jupyter server as quick and as roomy as ours."""
    config.ServerApp.kernel_websocket_connection_class = CONNECTION
    config.ServerApp.tornado_settings = allow_uploads({})


def allow_uploads(tornado_settings: dict[str, Any]) -> dict[str, Any]:
    """Change these settings to let large uploads through, and tell kernels how large.

    An upload travels as one websocket message, and Tornado hangs up at 10 MiB by default.
    """
    size = tornado_settings.setdefault("websocket_max_message_size", UPLOAD_LIMIT + _ENVELOPE)
    os.environ["BCLWIDGETS_UPLOAD_LIMIT"] = str(int(size) - _ENVELOPE)
    return tornado_settings


def _prefer_own_kernel() -> None:
    """Lessons run in this environment, whatever other "python3" kernel the user has registered."""
    os.environ.setdefault("JUPYTER_PREFER_ENV_PATH", "1")


def _without_news(_handler: object, page: dict[str, Any]) -> dict[str, Any]:
    """No offer of Jupyter's news over the lesson, and no check for updates."""
    news = "@jupyterlab/apputils-extension:announcements"
    return page | {"disabledExtensions": [*page.get("disabledExtensions", []), news]}


def _arguments(defaults: dict[str, object], options: list[str]) -> list[str]:
    """The user's options, after the defaults that they leave alone. Jupyter refuses a repeat."""
    given = {_setting(option) for option in options if option.startswith("-")}
    kept = [f"--{name}={value}" for name, value in defaults.items() if _setting(name) not in given]
    return kept + options


def _setting(option: str) -> str:
    """The same for --allow-root and --ServerApp.allow_root=True."""
    return option.partition("=")[0].lstrip("-").rpartition(".")[2].replace("-", "_")
