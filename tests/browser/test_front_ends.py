"""The same labs in Notebook 7 and in the lecture app."""

import sys

import pytest
from playwright.sync_api import expect

from tests.browser.driver import Server, Tab


@pytest.fixture
def visit(browser, tmp_path):
    tabs = []

    def start(*command):
        tabs.append(Tab(browser, Server(tmp_path, (sys.executable, "-m", *command), stock=True)))
        return tabs[-1]

    yield start
    for tab in tabs:
        tab.close()
        tab.server.close()
        assert tab.outside == []


def test_notebook_7(visit):
    tab = visit("notebook", "--expose-app-in-browser")
    name = tab.server.write(
        "import bclwidgets as bcl", "bcl.MechanicsLab(landscape='x^2/2', beta=1.6)"
    )
    lab = tab.open(name, route="notebooks").run_all().lab()
    lab.press("beta", "ArrowRight")
    expect(lab.sentence).to_contain_text("Critically damped")


def test_the_app_carries_its_settings_in_the_link(visit):
    tab = visit("bclwidgets", "app")
    query = "lab=MechanicsLab&landscape=x^2/2&beta=1.6"
    tab.page.goto(f"{tab.server.url}/?token={tab.server.token}&{query}")
    lab = tab.lab()
    expect(lab.sentence).to_contain_text("Under-damped")
    assert "import" not in tab.page.locator("body").inner_text()
    lab.press("beta", "ArrowRight")
    expect(lab.sentence).to_contain_text("Critically damped")
    tab.page.get_by_role("button", name="Make a link").click()
    link = tab.page.get_by_text("Link to these settings")
    assert tab.server.token not in link.get_attribute("href")
    link.click()
    tab.page.wait_for_url(lambda url: "beta=2.0" in url)
    expect(tab.lab().sentence).to_contain_text("Critically damped")

    tab.page.goto(f"{tab.server.url}/?lab=<b>Size</b>")
    expect(tab.page.get_by_role("alert")).to_contain_text("There is no lab '<b>Size</b>'")
    tab.page.get_by_role("link", name="The size principle").click()
    expect(tab.lab().sentence).to_contain_text("strong sampling")


def test_our_server_hides_the_busy_sign_for_a_labs_slider_and_for_nothing_else(tab, open_lab):
    lab = open_lab("bcl.SizeLab()", "import ipywidgets; ipywidgets.IntSlider().add_class('other')")
    tab.page.evaluate(
        """window.statuses = [];
        const { kernel } = jupyterapp.shell.currentWidget.sessionContext.session;
        void kernel.iopubMessage.connect((_, { content, parent_header }) =>
            statuses.push(`${parent_header.msg_type} ${content.execution_state}`))"""
    )
    with lab.changing():
        lab.press("size_scale", "ArrowRight")
    tab.python("0")
    tab.page.wait_for_function("statuses.includes('comm_msg idle')")
    statuses = tab.page.evaluate("statuses")
    assert "execute_request busy" in statuses
    assert "comm_msg busy" not in statuses
    tab.page.locator(".other .noUi-handle").press("ArrowRight")
    tab.page.wait_for_function("statuses.includes('comm_msg busy')")
