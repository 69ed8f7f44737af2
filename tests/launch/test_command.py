"""The `bclwidgets` command, with real servers on loopback."""

import contextlib
import http.client
import json
import os
import re
import subprocess
import sys
import time
from types import SimpleNamespace

import psutil
import pytest
import websocket

from bclwidgets.labs import COMM_PREFIX
from bclwidgets.launch import main
from bclwidgets.launch.servers import FIRST_LESSON, UPLOAD_LIMIT
from tests.browser.driver import free_port


@contextlib.contextmanager
def launched(home, *arguments):
    """The running command, with the address that it printed. Its numba cache starts empty."""
    port = free_port()
    places = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "NUMBA_CACHE_DIR"]
    log = home / "log"
    with log.open("w") as output:
        process = psutil.Popen(
            [sys.executable, "-m", "bclwidgets", *arguments, "--no-browser", "--port", str(port)],
            env=os.environ | {place: str(home / place) for place in places},
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        )
    try:
        deadline = time.monotonic() + 120
        pattern = rf"http://127\.0\.0\.1:{port}(/\S*)\?token=(\w+)"
        while not (found := re.search(pattern, log.read_text(errors="replace"))):
            assert process.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.1)
        yield SimpleNamespace(process=process, port=port, path=found[1], token=found[2])
    finally:
        with contextlib.suppress(psutil.NoSuchProcess):
            for member in [*process.children(recursive=True), process]:
                with contextlib.suppress(psutil.NoSuchProcess):
                    member.kill()
        process.wait()


def ask(server, path, method="GET", token=True):
    connection = http.client.HTTPConnection("127.0.0.1", server.port)
    with contextlib.closing(connection):
        headers = {"Authorization": f"token {server.token}"} if token else {}
        connection.request(method, path, headers=headers)
        reply = connection.getresponse()
        return reply.status, reply.read()


def listens_on(server):
    family = [server.process, *server.process.children()]
    sockets = [each for member in family for each in member.net_connections()]
    return {each.laddr.ip for each in sockets if each.status == psutil.CONN_LISTEN}


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    # Another environment has registered a kernel of the same name.
    (other := home / "JUPYTER_DATA_DIR" / "kernels" / "python3").mkdir(parents=True)
    (other / "kernel.json").write_text('{"argv": ["another-python"], "display_name": "Other"}')
    with launched(home, "--folder", str(home / "Zoë's lessons")) as server:
        yield server


def test_it_opens_the_first_lesson_on_loopback_with_a_token(lab):
    assert lab.path == f"/lab/tree/{FIRST_LESSON}"
    assert listens_on(lab) == {"127.0.0.1"}
    assert ask(lab, f"/api/contents/{FIRST_LESSON}")[0] == 200
    assert ask(lab, f"/api/contents/{FIRST_LESSON}", token=False)[0] == 403


def test_a_message_as_large_as_the_upload_limit_reaches_our_kernel(lab):
    kernel = json.loads(ask(lab, "/api/kernels", "POST")[1])["id"]
    address = f"ws://127.0.0.1:{lab.port}/api/kernels/{kernel}/channels?token={lab.token}"
    request = {
        "header": {"msg_id": "1", "msg_type": "execute_request", "version": "5.3"},
        "parent_header": {},
        "channel": "shell",
        "metadata": {"padding": " " * UPLOAD_LIMIT},
        "content": {"code": "import os; print(os.environ['BCLWIDGETS_UPLOAD_LIMIT'])", "silent": 0},
    }
    channels = websocket.create_connection(address, timeout=120, http_no_proxy=["127.0.0.1"])
    with contextlib.closing(channels):
        channels.send(json.dumps(request))
        while (reply := json.loads(channels.recv()))["msg_type"] != "stream":
            assert reply["msg_type"] != "error"
    assert int(reply["content"]["text"]) == UPLOAD_LIMIT


def test_only_a_message_to_a_labs_widget_loses_its_busy_status(lab):
    kernel = json.loads(ask(lab, "/api/kernels", "POST")[1])["id"]
    address = f"ws://127.0.0.1:{lab.port}/api/kernels/{kernel}/channels?token={lab.token}"
    channels = websocket.create_connection(address, timeout=120, http_no_proxy=["127.0.0.1"])

    def statuses(comm_id):
        header = {"msg_id": comm_id, "msg_type": "comm_msg", "version": "5.3"}
        parts = {"parent_header": {}, "metadata": {}, "content": {"comm_id": comm_id, "data": {}}}
        channels.send(json.dumps({"header": header, "channel": "shell", **parts}))
        seen = []
        while "idle" not in seen:
            reply = json.loads(channels.recv())
            if reply["msg_type"] == "status" and reply["parent_header"].get("msg_id") == comm_id:
                seen.append(reply["content"]["execution_state"])
        return seen

    with contextlib.closing(channels):
        assert statuses("another-library") == ["busy", "idle"]
        assert statuses(f"{COMM_PREFIX}1") == ["idle"]


def test_the_app_is_on_loopback_with_a_token(tmp_path):
    with launched(tmp_path, "app") as app:
        while not listens_on(app):  # Voilà prints its address before it listens
            time.sleep(0.1)
        assert listens_on(app) == {"127.0.0.1"}
        assert ask(app, "/api/kernels")[0] != 403
        assert ask(app, "/", token=False)[0] in (302, 403)


def test_a_killed_launcher_leaves_no_compiler_behind(tmp_path):
    own_defaults = ["--ip=127.0.0.1", "--allow-root"]
    with launched(tmp_path, "--notebook-dir", str(tmp_path / "lessons"), *own_defaults) as server:
        children = server.process.children(recursive=True)
        assert any("--multiprocessing-fork" in child.cmdline() for child in children)
        server.process.kill()

        def running(child):
            with contextlib.suppress(psutil.NoSuchProcess):
                return child.status() != psutil.STATUS_ZOMBIE

        # Compiling from nothing takes longer than this, so they have not merely finished.
        assert not any(map(running, psutil.wait_procs(children, timeout=3)[1]))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["ap"], "no command 'ap'"), (["compile", "--port=1"], "does not take --port=1")],
)
def test_mistakes_are_named(arguments, message, capsys):
    with pytest.raises(SystemExit):
        main(arguments)
    assert message in capsys.readouterr().err


def test_a_folder_that_cannot_be_made_is_named(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(SystemExit, match="Choose another --folder"):
        main(["copy", "--folder", str(tmp_path / "file" / "lessons")])
