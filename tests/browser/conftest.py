import pytest

from tests.browser import driver


@pytest.fixture(scope="package")
def browser():
    if driver.CHROMIUM is None:
        pytest.skip("Chromium is not on PATH, and BCLWIDGETS_CHROMIUM does not name it.")
    with driver.chromium() as browser:
        yield browser


@pytest.fixture(scope="package")
def server(browser, tmp_path_factory):
    server = driver.Server(tmp_path_factory.mktemp("lab"))
    yield server
    server.close()


@pytest.fixture
def tab(browser, server):
    tab = driver.Tab(browser, server)
    yield tab
    tab.close()
    server.end_kernels()
    assert tab.outside == []
    assert tab.errors == []


@pytest.fixture
def open_lab(tab):
    """Runs `lab = <call>` in a new notebook, and gives the lab as it is on the page."""

    def run(call, before=""):
        setup = f"import bclwidgets as bcl, numpy as np, pandas as pd\n{before}"
        return tab.open(tab.server.write(setup, f"lab = {call}\nlab")).run_all().lab()

    return run
