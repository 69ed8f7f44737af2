import functools
import hashlib
import http.server
import os
import socket
import subprocess
import sys
import threading

import pytest

from bclwidgets.concepts import Prior, learn_concepts
from bclwidgets.tables import built_in, load_objects, read_table

pytestmark = pytest.mark.filterwarnings("error::bclwidgets.tables.TableWarning")

EXAMPLES = {
    "dog": [f"dog{number}" for number in (1, 2, 11, 12, 4, 14)],
    "person": [f"person{number}" for number in (1, 2, 11, 12, 4, 14, 23, 33)],
    "transfer": ["giveEvt1", "theft1"],
}


@pytest.mark.parametrize(
    "prior",
    [
        Prior(),
        Prior(precision_shape=1, precision_scale=0.3),
        Prior(precision_shape=0.3, precision_scale=3),
        Prior(spike_probability=0.8),
    ],
)
def test_the_toy_world_generalises_as_the_lesson_says(prior):
    inness = learn_concepts(load_objects("toy"), EXAMPLES, prior=prior, seed=0).inness

    def leads(concept, *patterns):
        """Whether the unseen things that match are far ahead of all that are left, in turn."""
        rest = inness[concept].drop(EXAMPLES[concept])
        for pattern in patterns:
            matches = rest.index.str.match(pattern)
            rest, lowest = rest[~matches], rest[matches].min()
            if not lowest > 1.25 * rest.max():
                return False
        return True

    assert leads("dog", r"dog\d", r"person\d")
    assert leads("person", r"person\d")
    assert leads("transfer", "giveEvt2")
    assert not leads("dog", r"person\d")


def test_the_toy_world_loads_nothing_heavy():
    heavy = {"rdflib", "scipy", "pooch", "bs4", "python_calamine", "numba"}
    code = (
        "import sys, pandas; before = set(sys.modules); import bclwidgets as bcl; "
        f"assert bcl.load_objects('toy').shape == (96, 11); new = set(sys.modules) - before; "
        f"assert not new & {heavy}"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_penguins_are_described_by_the_birds_alone():
    table = read_table("penguins")
    measures = ["bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g"]
    assert list(table.objects) == [*measures, "sex=male"]
    assert table.labels.value_counts().to_dict() == {"Adelie": 152, "Gentoo": 124, "Chinstrap": 68}
    assert table.objects.loc["Adelie 1"].tolist() == [39.1, 18.7, 181, 3750, 1]
    assert list(load_objects("penguins", label="sex")) == measures


def test_animals():
    table = read_table("animals")
    assert table.objects.shape == (62, 12)
    assert (table.objects["feathers"] == (table.labels == "bird")).all()
    assert "model-labelled" in table.notes[0]


@pytest.mark.skipif("BCLWIDGETS_DATA" not in os.environ, reason="BCLWIDGETS_DATA is not set")
def test_the_published_file_keeps_its_first_row():
    objects = load_objects("published")
    assert (objects.shape, objects.index[0]) == ((97, 11), "rdfs_range")


STAND_IN = b"a, 1, 2\nb, 3, 5\n"


@pytest.fixture
def server(tmp_path, monkeypatch):
    """A server on loopback with a stand-in for the published file."""
    (tmp_path / built_in.PUBLISHED_FILE).write_bytes(STAND_IN)
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        address = f"http://127.0.0.1:{server.server_port}/{built_in.PUBLISHED_FILE}"
        monkeypatch.setattr(built_in, "PUBLISHED_URL", address)
        monkeypatch.setattr(built_in, "PUBLISHED_SHA256", hashlib.sha256(STAND_IN).hexdigest())
        monkeypatch.setattr("pooch.os_cache", lambda name: tmp_path / "cache")
        monkeypatch.delenv("BCLWIDGETS_DATA", raising=False)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield server
        server.shutdown()


def test_the_download_happens_once(server, tmp_path):
    assert load_objects("published").loc["b"].tolist() == [3, 5]
    (tmp_path / built_in.PUBLISHED_FILE).unlink()
    assert load_objects("published").loc["b"].tolist() == [3, 5]


def test_another_file_is_refused(server, tmp_path, monkeypatch):
    (tmp_path / built_in.PUBLISHED_FILE).write_bytes(b"<html>Please log in</html>")
    with pytest.raises(ValueError, match="another file"):
        load_objects("published")
    monkeypatch.setenv("BCLWIDGETS_DATA", str(tmp_path))
    with pytest.raises(ValueError, match="is not the published file"):
        load_objects("published")


def test_offline_the_error_says_what_to_do(server, monkeypatch):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setattr(built_in, "PUBLISHED_URL", f"http://127.0.0.1:{deaf.getsockname()[1]}/")
        with pytest.raises(ValueError, match=r"Connect to the internet.*BCLWIDGETS_DATA"):
            load_objects("published")
