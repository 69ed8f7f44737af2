"""Thirty students on a real JupyterHub on loopback, all moving a slider about once a second.

Each has a server and a kernel, and speaks the widgets' protocol as a browser would. It needs
JupyterHub, and configurable-http-proxy on the PATH.
"""

import contextlib
import json
import os
import random
import secrets
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import psutil
import requests
import websocket
from jupyter_client.session import Session

from tests.browser.driver import free_port

STUDENTS, STEPS = 30, 30
SLIDERS = {"MechanicsLab": "friction β", "ConceptLab": "spike probability", "LogicLab": "rule c₁"}
ROOT = Path(__file__).parent.parent
IMPORTS = f"""import json, os, sys; sys.path.insert(0, {str(ROOT)!r})
import bclwidgets as bcl
from bclwidgets.concepts.sampler.chains import usable_cores
from tests.labs.hands import control"""


def client(token: str) -> requests.Session:
    session = requests.Session()
    session.trust_env, session.headers["Authorization"] = False, f"token {token}"
    return session


def until(succeeds: Callable[[], Any]) -> None:
    for _ in range(600):
        with contextlib.suppress(requests.ConnectionError):
            if succeeds():
                return
        time.sleep(0.5)
    raise TimeoutError("The hub did not start in five minutes.")


@contextlib.contextmanager
def hub(folder: str) -> Iterator[tuple[str, requests.Session]]:
    """The address of a hub, and a client that may manage its users."""
    url, token = f"http://127.0.0.1:{free_port()}", secrets.token_hex(16)
    environment = {"OMP_NUM_THREADS": "1", "JUPYTER_CONFIG_PATH": str(ROOT / "binder")}
    config = {
        "JupyterHub": {
            "bind_url": url,
            "hub_bind_url": f"http://127.0.0.1:{free_port()}",
            "authenticator_class": "null",
            "spawner_class": "simple",
            "services": [{"name": "teacher", "api_token": token, "admin": True}],
        },
        "ConfigurableHTTPProxy": {
            "log_level": "error",
            "api_url": f"http://127.0.0.1:{free_port()}",
        },
        "SimpleLocalProcessSpawner": {"home_dir_template": f"{folder}/{{username}}"},
        "Spawner": {
            "cmd": ["sh", "-c", 'bclwidgets copy; exec jupyterhub-singleuser "$@"', "sh"],
            "args": ["--allow-root"],
            "environment": environment,
            "http_timeout": 120,
        },
    }
    Path(folder, "hub.json").write_text(json.dumps(config))
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    command = [sys.executable, "-m", "jupyterhub", "-f", "hub.json", "--log-level=ERROR"]
    process = psutil.Popen(
        command, cwd=folder, env=os.environ | {"PATH": path}, stderr=subprocess.DEVNULL
    )
    try:
        teacher = client(token)
        until(lambda: teacher.get(f"{url}/hub/api/users").ok)
        yield url, teacher
    finally:
        for member in [*process.children(recursive=True), process]:
            with contextlib.suppress(psutil.NoSuchProcess):
                member.kill()


class Student:
    def __init__(self, name: str, url: str, teacher: requests.Session) -> None:
        self.name, self.api, self.session = name, f"{url}/user/{name}/api", Session()
        account = f"{url}/hub/api/users/{name}"
        for step in account, f"{account}/server":
            teacher.post(step).raise_for_status()
        token = teacher.post(f"{account}/tokens").json()["token"]
        self.http = client(token)
        until(lambda: teacher.get(account).json()["server"])
        kernel = self.http.post(f"{self.api}/kernels").json()["id"]
        self.socket = websocket.create_connection(
            f"{self.api.replace('http', 'ws', 1)}/kernels/{kernel}/channels",
            header={"Authorization": f"token {token}"},
            timeout=300,
            skip_utf8_validation=True,
        )
        self.kernel = psutil.Process(self.ask("os.getpid()", IMPORTS))

    def send(self, kind: str, content: dict[str, Any]) -> None:
        message = self.session.msg(kind, content) | {"channel": "shell"}
        self.socket.send(json.dumps(message, default=str))

    def messages(self) -> Iterator[tuple[str, dict[str, Any]]]:
        while True:
            frame = self.socket.recv()
            if isinstance(frame, bytes):  # a count, the offsets, the message, and its buffers
                start, end = np.frombuffer(frame, ">u4", 2, 4)
                frame = frame[start:end]
            message = json.loads(frame)
            yield message["header"]["msg_type"], message["content"]

    def ask(self, expression: str, before: str = "") -> Any:
        wanted = {"value": f"json.dumps({expression})"}
        self.send("execute_request", {"code": before, "silent": False, "user_expressions": wanted})
        reply = next(content for kind, content in self.messages() if kind == "execute_reply")
        assert reply["status"] == reply["user_expressions"]["value"]["status"] == "ok", reply
        return json.loads(reply["user_expressions"]["value"]["data"]["text/plain"][1:-1])

    def open(self, lab: str) -> None:
        code = f"lab = bcl.{lab}(); lab.wait(); slider = control(lab, {SLIDERS[lab]!r})"
        self.slider, self.index = self.ask("[slider.model_id, slider.index]", code)

    def slide(self) -> list[float]:
        """The wait from each step to its first picture."""
        hand, waits = random.Random(self.name), []
        for _ in range(STEPS):
            time.sleep(hand.uniform(0.5, 1.5))
            self.index = hand.choice([stop for stop in range(8, 20) if stop != self.index])
            start, state = time.perf_counter(), {"index": self.index}
            update = {"method": "update", "state": state, "buffer_paths": []}
            self.send("comm_msg", {"comm_id": self.slider, "data": update})
            heard = False
            for kind, content in self.messages():
                data = content.get("data", {}) if kind == "comm_msg" else {}
                assert data.get("state", {}).get("state") != "failed", data
                if heard and data.get("buffer_paths"):
                    break
                heard |= data.get("method") == "echo_update"
            waits.append(time.perf_counter() - start)
        return waits


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, hub(folder) as (url, teacher):
        with ThreadPoolExecutor(3) as pool:
            names = [f"student{number}" for number in range(STUDENTS)]
            students = list(pool.map(lambda name: Student(name, url, teacher), names))
        print("| Lab | Median wait, ms | 95th percentile, ms |\n|---|---|---|")
        for lab in SLIDERS:
            with ThreadPoolExecutor(STUDENTS) as pool:
                list(pool.map(Student.open, students, [lab] * STUDENTS))
                waits = 1e3 * np.ravel(list(pool.map(Student.slide, students)))
            print(
                f"| {lab} | {np.median(waits):.0f} | {np.percentile(waits, 95):.0f} |", flush=True
            )
            for student in students:
                assert student.ask("slider.index", "lab.wait()") == student.index
        for part, processes in {
            "kernel": [student.kernel for student in students],
            "server": [student.kernel.parent() for student in students],
        }.items():
            shares = [process.memory_full_info().pss / 1e6 for process in processes]
            print(f"Each {part}: {np.mean(shares):.0f} MB, with shared pages divided among them")
        print("Sampling threads:", {student.ask("usable_cores()") for student in students})
        lesson = "contents/bclwidgets-lessons/00-start.ipynb"
        assert all(student.http.get(f"{student.api}/{lesson}").ok for student in students)
        neighbours = zip(students, students[1:] + students[:1], strict=True)
        replies = {one.http.get(f"{other.api}/{lesson}").status_code for one, other in neighbours}
        print("A student who asks for a neighbour's files gets HTTP", replies)


if __name__ == "__main__":
    main()
