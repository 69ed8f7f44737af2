"""Memory and threads over 2,000 control changes and 100 runs of a lab's cell, and at rest."""

import psutil

from tests.browser.driver import Tab, open_tab

CHANGE = """async ([slider, count]) => {
  const { noUiSlider } = document.querySelector(`.bcl-setting-${slider} .noUi-target`);
  const { kernel } = jupyterapp.shell.currentWidget.sessionContext.session;
  let answered;
  const listen = (_, { content }) => content.execution_state === "idle" && answered();
  kernel.iopubMessage.connect(listen);
  for (let step = 0; step < count; step++)
    await new Promise((done) => ((answered = done), noUiSlider.set(1 + (step % 16))));
  kernel.iopubMessage.disconnect(listen);
}"""


def census(tab: Tab, kernel: psutil.Process, when: str) -> None:
    tab.lab()
    inspector = tab.page.context.new_cdp_session(tab.page)
    inspector.send("HeapProfiler.collectGarbage")
    heap = inspector.send("Runtime.getHeapUsage")
    inspector.detach()
    browser = (heap["usedSize"] + heap["backingStorageSize"]) / 1e6
    memory = kernel.memory_info().rss / 1e6
    print(f"| {when} | {memory:.0f} | {kernel.num_threads()} | {browser:.0f} |", flush=True)


def main() -> None:
    print("| After | Kernel, MB | Its threads | Page, MB |\n|---|---|---|---|")
    with open_tab() as tab:
        tab.open(tab.server.write("import bclwidgets as bcl, os", "bcl.ConceptLab()")).run_all()
        kernel = psutil.Process(tab.python("os.getpid()"))
        census(tab, kernel, "the first picture")
        for count, total in (400, 400), (800, 1200), (800, 2000):
            tab.page.evaluate(CHANGE, ["spike_probability", count])
            census(tab, kernel, f"{total:,} changes")
        for run in range(1, 101):
            tab.run_cell(1)
            tab.lab()
            if run in (20, 60, 100):
                census(tab, kernel, f"and {run} runs of the cell")
        kernel.cpu_percent()
        tab.page.wait_for_timeout(10_000)
        print(f"\nAt rest the kernel uses {kernel.cpu_percent():.1f}% of a core.")


if __name__ == "__main__":
    main()
