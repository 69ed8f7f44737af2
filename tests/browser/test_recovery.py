"""What happens to a lab in a long and untidy class."""

import psutil
import pytest
from playwright.sync_api import expect

LARGE = "pd.DataFrame(np.random.default_rng(0).normal(size=(3000, 30))).add_prefix('f')"


def test_stop_and_interrupt_keep_the_examples(tab, open_lab):
    lab = open_lab(f"bcl.ConceptLab({LARGE}, {{'c': ['1', '2']}}, tolerance=0.05)")
    tab.python("0", before="lab.tolerance = 1e-5")
    lab.settled("working").click("Stop")
    expect(lab.settled("stopped").sentence).to_contain_text("Stopped early")
    lab.click("Run again")
    lab.settled("working")
    tab.page.evaluate(
        """() => new Promise((started) => {
            const { kernel } = jupyterapp.shell.currentWidget.sessionContext.session;
            const future = kernel.requestExecute({ code: "print(flush=True); lab.wait()" });
            future.onIOPub = ({ content }) => content.text && setTimeout(started, 500);
        })"""
    )
    tab.command("notebook:interrupt-kernel")
    lab.settled("stopped")
    assert tab.python("lab.wait().examples", before="lab.tolerance = 0.05") == {"c": ["1", "2"]}
    lab.settled()


def test_two_views_agree_and_a_restart_is_announced(tab, open_lab):
    first = open_lab("bcl.SizeLab(examples=[50])")
    tab.page.evaluate("jupyterapp.shell.currentWidget.content.activeCellIndex = 1")
    tab.command("notebook:create-output-view")
    second = tab.lab(1)
    with second.changing():
        second.tap("line", 70, 0.5)
    assert first.settled().data("line", "examples")["x"] == [50, 70]
    assert first.data("line", "chosen") == second.data("line", "chosen")

    first.sentence.click()
    tab.page.evaluate("void jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    tab.page.wait_for_function(
        """[...document.querySelectorAll(".bcl-lab")].every(
            (lab) => getComputedStyle(lab, "::before").content.includes("lost its kernel"))"""
    )
    assert tab.ready().run_all().lab().data("line", "examples")["x"] == [50]
    # JupyterLab's debugger complains if a restart catches it in mid-request.
    tab.errors[:] = [error for error in tab.errors if "Canceled future" not in error]


def test_running_a_cell_again_leaves_nothing_behind_and_an_idle_lab_rests(tab, open_lab):
    open_lab("bcl.MechanicsLab()", before="import ipywidgets, os, threading")
    inspector = tab.page.context.new_cdp_session(tab.page)

    def census(runs):
        for _ in range(runs):
            tab.run_cell(1)
            tab.lab()
        tab.page.wait_for_timeout(2500)  # a timer of anywidget's holds each new widget for 2 s
        plots = inspector.send(
            "Runtime.evaluate",
            {"expression": "Object.getPrototypeOf(Bokeh.index.roots.find((v) => v.frame))"},
        )
        found = inspector.send(
            "Runtime.queryObjects",
            {"prototypeObjectId": plots["result"]["objectId"], "objectGroup": "census"},
        )
        inspector.send("Runtime.releaseObjectGroup", {"objectGroup": "census"})
        return (
            tab.python("len(ipywidgets.widgets.widget._instances)"),
            tab.python("threading.active_count()"),
            tab.page.evaluate("Bokeh.documents.length"),
            int(found["objects"]["description"].removeprefix("Array(").removesuffix(")")),
        )

    (*early, early_plots), (*late, late_plots) = census(2), census(12)
    assert late == early
    # The engine's caches hold on to a plot or two. A leak of one plot a run would add twelve.
    assert late_plots - early_plots < 6

    kernel = psutil.Process(tab.python("os.getpid()"))
    before = sum(kernel.cpu_times()[:2])
    tab.page.evaluate(
        """window.frames_asked = 0;
        const ask = requestAnimationFrame;
        window.requestAnimationFrame = (then) => (frames_asked++, ask(then)); 0"""
    )
    tab.page.wait_for_timeout(2000)
    assert sum(kernel.cpu_times()[:2]) - before == pytest.approx(0, abs=0.1)
    assert tab.page.evaluate("frames_asked") < 10
