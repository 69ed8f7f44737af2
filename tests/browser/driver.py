"""Real Jupyter servers and a real Chromium, for the tests, the benchmarks and the pictures."""

import contextlib
import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from pathlib import Path
from urllib.parse import quote

import nbformat
import psutil
from playwright.sync_api import expect, sync_playwright

from bclwidgets.launch.servers import CONNECTION

CHROMIUM = os.environ.get("BCLWIDGETS_CHROMIUM") or next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)
LAB = (sys.executable, "-m", "jupyterlab", "--expose-app-in-browser")
LAPTOP = {"width": 1366, "height": 768}
TABLET = {"width": 820, "height": 1180}
PATIENCE = 120_000  # ms; an empty numba cache on a busy machine

expect.set_options(timeout=PATIENCE)

LAB_SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "notebook-extension/tracker": {"windowingMode": "none"},
}


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Server:
    """A Jupyter front end on loopback that serves `folder`, with no settings of the user's.

    It has the connection that the `bclwidgets` command uses, unless it is `stock`.
    """

    def __init__(self, folder, command=LAB, env=None, stock=False, prefix="", **options):
        self.folder = Path(folder)
        self.token = secrets.token_hex(16)
        port = free_port()
        self.url = f"http://127.0.0.1:{port}{prefix}"
        home = self.folder / ".jupyter"
        for name, settings in LAB_SETTINGS.items():
            path = home / "lab" / "user-settings" / "@jupyterlab" / f"{name}.jupyterlab-settings"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(json.dumps(settings))
        server = {} if stock else {"kernel_websocket_connection_class": CONNECTION}
        server["allow_root"] = True
        (home / "jupyter_server_config.json").write_text(
            json.dumps({"ServerApp": server, "LabApp": {"extension_manager": "readonly"}})
        )
        variables = {"JUPYTER_CONFIG_DIR": str(home), "JUPYTER_TOKEN": self.token, **(env or {})}
        self.log = home / "server.log"
        with self.log.open("w") as log:
            self.process = psutil.Popen(
                [*command, "--no-browser", f"--port={port}"],
                cwd=folder,
                env=os.environ | variables,
                stdout=log,
                stderr=subprocess.STDOUT,
                **options,
            )
        deadline = time.monotonic() + PATIENCE / 1000
        while self.process.poll() is None and time.monotonic() < deadline:
            with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                return
            time.sleep(0.1)
        self.close()
        raise RuntimeError(self.log.read_text())

    def api(self, path, method="GET"):
        headers = {"Authorization": f"token {self.token}"}
        request = urllib.request.Request(f"{self.url}/api/{path}", headers=headers, method=method)
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as reply:
            return json.loads(reply.read() or "null")

    def end_kernels(self):
        for session in self.api("sessions"):
            self.api(f"sessions/{session['id']}", "DELETE")

    def write(self, *cells):
        """A new notebook of these code cells; returns its name."""
        name = f"{secrets.token_hex(4)}.ipynb"
        notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(c) for c in cells])
        notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
        nbformat.write(notebook, self.folder / name)
        return name

    def close(self):
        with contextlib.suppress(psutil.NoSuchProcess):
            family = [self.process, *self.process.children(recursive=True)]
            self.process.terminate()
            for process in psutil.wait_procs(family, timeout=8)[1]:
                process.kill()


@contextlib.contextmanager
def chromium():
    # No name resolves, so neither a page nor the browser itself can reach beyond loopback.
    offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=[offline])
        yield browser
        browser.close()


class Tab:
    """A browser tab that records errors, and any request to another host."""

    def __init__(self, browser, server, viewport=LAPTOP, **options):
        self.server = server
        self.page = browser.new_context(viewport=viewport, **options).new_page()
        self.page.set_default_timeout(PATIENCE)
        self.errors, self.outside = [], []
        self.page.on("pageerror", lambda error: self.errors.append(error.stack or str(error)))
        self.page.on("dialog", lambda dialog: dialog.accept())  # on leaving an unsaved notebook
        self.page.on("requestfinished", self._note)
        self.page.on("requestfailed", self._note)

    def _note(self, request):
        inside = request.url.startswith((self.server.url, "blob:", "data:"))
        if not inside and request.failure != "csp":  # the page's own policy stopped it unsent
            self.outside.append(request.url)

    def open(self, name, route="lab/workspaces/{workspace}/tree"):
        route = route.format(workspace=secrets.token_hex(4))
        self.page.goto(f"{self.server.url}/{route}/{quote(name)}?token={self.server.token}")
        return self.ready()

    def ready(self):
        self.page.wait_for_function(
            "window.jupyterapp?.shell.currentWidget?.sessionContext?.kernelDisplayStatus == 'idle'"
        )
        return self

    def command(self, name, **arguments):
        script = "async ([name, args]) => void await jupyterapp.commands.execute(name, args)"
        self.page.evaluate(script, [name, arguments])

    def run_all(self):
        self.command("notebook:run-all-cells")
        self.command("notebook:enter-command-mode")  # as after a click on a lab
        errors = self.page.locator("[data-mime-type$='jupyter.stderr']").all_inner_texts()
        assert not errors, errors
        return self

    def run_cell(self, index):
        self.page.evaluate(
            "i => { jupyterapp.shell.currentWidget.content.activeCellIndex = i }", index
        )
        self.command("notebook:run-cell")

    def python(self, expression, before=""):
        """The value of `expression` in the notebook's kernel, by way of JSON."""
        reply = self.page.evaluate(
            """async ([code, value]) => {
                const { kernel } = jupyterapp.shell.currentWidget.sessionContext.session;
                const request = { code, silent: true, user_expressions: { value } };
                return (await kernel.requestExecute(request).done).content;
            }""",
            [
                before,
                f"__import__('IPython').display.Pretty(__import__('json').dumps({expression}))",
            ],
        )
        value = reply.get("user_expressions", {}).get("value", reply)
        assert value["status"] == "ok", value
        return json.loads(value["data"]["text/plain"])

    def theme(self, name):
        self.command("apputils:change-theme", theme=f"JupyterLab {name}")
        expect(self.page.locator("body")).to_have_attribute(
            "data-jp-theme-name", f"JupyterLab {name}"
        )
        expect(self.page.locator("#jupyterlab-splash")).to_have_count(0)

    def lab(self, index=0):
        return LabView(self.page, self.page.locator(".bcl-lab").nth(index)).settled()

    def close(self):
        self.page.context.close()


@contextlib.contextmanager
def open_tab(viewport=LAPTOP, **options):
    """A tab on a JupyterLab of its own, in a temporary folder. `options` are the server's."""
    with (
        tempfile.TemporaryDirectory() as folder,
        chromium() as browser,
        contextlib.closing(Server(folder, **options)) as server,
    ):
        yield Tab(browser, server, viewport)


FIND_VIEW = """(box) => Bokeh.index.roots.find((view) => box.contains(view.el))"""


class LabView:
    """One lab on a page, as a student sees and handles it."""

    def __init__(self, page, root):
        self.page, self.root = page, root
        self.canvas = root.locator(".bcl-canvas:not(.bcl-hidden)")
        self.sentence = self.canvas.locator(".bcl-sentence")

    def settled(self, state="done"):
        self.root.scroll_into_view_if_needed()
        expect(self.canvas.locator("[data-drawn]")).to_be_attached()
        expect(self.canvas).to_have_attribute("data-state", state)
        self.page.evaluate(
            "new Promise((done) => setTimeout(() => requestAnimationFrame(done), 60))"
        )
        return self

    @contextlib.contextmanager
    def changing(self, state="done"):
        """Waits, on leaving, for the lab to answer what was done inside."""
        before = self.sentence.inner_text()
        yield
        expect(self.sentence).not_to_have_text(before)
        self.settled(state)

    def control(self, name):
        return self.root.locator(f".bcl-setting-{name}")

    def press(self, name, key, times=1, index=0):
        """Work a slider from the keyboard."""
        handle = self.control(name).locator(".noUi-handle").nth(index)
        for _ in range(times):
            handle.press(key)

    def type(self, name, text):
        box = self.control(name).locator("input[type=text], textarea").last
        box.fill(text)
        box.blur()

    def click(self, label):
        self.root.get_by_role("button", name=label, exact=True).click()

    def box(self, plot):
        return self.canvas.locator(f"[data-plot='{plot}'] .bcl-box")

    def data(self, plot, source):
        """The columns that BokehJS holds."""
        return self.box(plot).evaluate(
            f"""(box, name) => {{
                const {{ data }} = ({FIND_VIEW})(box).model.document.get_model_by_name(name);
                const plain = (value) => value.map ? Array.from(value, plain) : value;
                return Object.fromEntries(Object.keys(data).map((key) => [key, plain(data[key])]));
            }}""",
            source,
        )

    def point(self, plot, x, y):
        """Where on the screen the plot has this point."""
        self.box(plot).scroll_into_view_if_needed()
        return self.box(plot).evaluate(
            f"""(box, [x, y]) => {{
                const view = ({FIND_VIEW})(box), {{ left, top }} = view.el.getBoundingClientRect();
                return [left + view.frame.x_scale.compute(x), top + view.frame.y_scale.compute(y)];
            }}""",
            [x, y],
        )

    def tap(self, plot, x, y):
        self.page.mouse.click(*self.point(plot, x, y))
