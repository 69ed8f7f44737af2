"""From a slider to the painted canvas, in real JupyterLab, beside the same lab on jupyter_bokeh.

python -m benchmarks.browser [part of a case's name] [--alone] [--stock]

Both sides get the same server: ours or, with --stock, JupyterLab as it comes.
"""

import statistics
import sys
from pathlib import Path
from typing import NamedTuple

from tests.browser.driver import Tab, open_tab

ROOT = Path(__file__).parent.parent


class Case(NamedTuple):
    lab: str
    arguments: str
    slider: str
    source: str  # a frame counts when it shows new data of this source
    stops: tuple[int, int]  # the part of the slider over which the drag goes to and fro


PENGUIN_MAP = "'penguins', view='map', x_feature='bill_length_mm', y_feature='bill_depth_mm'"
LARGE = "pd.DataFrame(np.random.default_rng(0).normal(size=(2000, 10))).add_prefix('f')"
CASES = {
    "SizeLab": Case("SizeLab", "", "size_scale", "chosen", (1, 17)),
    "ConceptLab": Case("ConceptLab", "", "spike_probability", "best_bars", (2, 19)),
    "ConceptLab, map": Case("ConceptLab", PENGUIN_MAP, "spike_probability", "points", (2, 19)),
    "ConceptLab, 2,000 objects": Case(
        "ConceptLab", LARGE, "spike_probability", "best_bars", (2, 19)
    ),
    "SamplerLab": Case("SamplerLab", "objects='toy'", "floor", "dog_bars", (1, 12)),
    "MechanicsLab": Case("MechanicsLab", "", "beta", "path", (8, 35)),
    "SettlingLab": Case("SettlingLab", "", "beta", "remaining", (2, 28)),
    "ActionLab": Case("ActionLab", "", "horizon", "bent", (10, 60)),
    "BackpropLab": Case("BackpropLab", "", "beta", "weights", (1, 24)),
    "LogicLab": Case("LogicLab", "", "c1", "a_belief", (10, 28)),
    "BridgeLab": Case("BridgeLab", "", "heat", "path", (5, 25)),
}

MEASURE = """async ([slider, name, [low, high]]) => {
  const sleep = (ms) => new Promise((wake) => setTimeout(wake, ms));
  const find = () => [...Bokeh.index.all_views()].find(
    (view) => view.model.renderers?.some?.((one) => one.data_source?.name === name));
  while (!window.Bokeh || !find()) await sleep(100);
  await sleep(1500);
  const view = find(), source = view.model.document.get_model_by_name(name);
  const { noUiSlider } = document.querySelector(`.bcl-setting-${slider} .noUi-target`);
  let shown = source.data, painted = () => {};
  // The timer runs once the browser has finished the frame in which Bokeh painted.
  view.repainted.connect(() => {
    if (source.data !== shown) setTimeout(painted);
    shown = source.data;
  });

  const waits = [];
  for (let step = 0; step < 10; step++) {
    const start = performance.now();
    await new Promise((done) => ((painted = done), noUiSlider.set(low + step)));
    waits.push(performance.now() - start);
    await sleep(500);
  }

  let frames = 0, step = 0;
  painted = () => frames++;
  const span = high - low, start = performance.now();
  const move = () => noUiSlider.set(low + Math.abs((step++ % (2 * span)) - span));
  const hand = setInterval(move, 1000 / 60);
  await sleep(3000);
  clearInterval(hand);
  return [waits.slice(1), (1000 * frames) / (performance.now() - start)];
}"""


def measure(tab: Tab, case: Case, peer: bool) -> tuple[float, float]:
    """The median wait for a first repaint in ms, and frames a second in a drag."""
    setup, lab = "import bclwidgets as bcl, numpy as np, pandas as pd", f"bcl.{case.lab}"
    if peer:
        setup += (
            f"\nimport sys; sys.path.insert(0, {str(ROOT)!r})"
            "\nfrom benchmarks.browser_peer import through_jupyter_bokeh"
        )
        lab = f"through_jupyter_bokeh({lab})"
    tab.open(tab.server.write(setup, f"lab = {lab}({case.arguments}); lab.wait(); lab")).run_all()
    tab.page.locator(".bcl-lab").scroll_into_view_if_needed()
    waits, rate = tab.page.evaluate(MEASURE, [case.slider, case.source, case.stops])
    tab.server.end_kernels()
    return statistics.median(waits), rate


def main(arguments: list[str]) -> None:
    peers = [False] if "--alone" in arguments else [False, True]
    part = next((argument for argument in arguments if not argument.startswith("--")), "")
    print("| Lab | First repaint, ms | jupyter_bokeh | Frames a second | jupyter_bokeh | Ratio |")
    print("|---|---|---|---|---|---|")
    with open_tab(stock="--stock" in arguments) as tab:
        for name in (name for name in CASES if part in name):
            results = [measure(tab, CASES[name], peer) for peer in peers]
            (wait, rate), (peer_wait, peer_rate) = results[0], results[-1]
            figures = f"{wait:.0f} | {peer_wait:.0f} | {rate:.0f} | {peer_rate:.1f}"
            print(f"| {name} | {figures} | {rate / peer_rate:.1f}× |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
