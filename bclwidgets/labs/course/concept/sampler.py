"""The view of the chains: can the answer be trusted?"""

import numpy as np
from bokeh.models import VSpan

from bclwidgets.concepts import MAX_R_HAT

from ...palette import INK
from ...plot import Plot
from ...scene import Axes, Scene, padded
from ...shared import bars
from ...shared.lines import add_series, series, series_keys
from .answer import Answer

CHAINS_SHOWN = 3
FIRST_TRACE = "log likelihood"


def plots() -> list[Plot]:
    trace = Plot("trace", "", x="sweep", width=1.3)
    add_series(trace, "chains", width=1)
    r_hat = bars.bar_plot("r_hat", "Do the chains agree?", x="R-hat − 1")
    r_hat.ticks([0, 0.05, 0.1])
    r_hat.add("limit", VSpan(x="x", line_color=INK, line_dash="dashed"), "limit")
    r_hat.add("worth", bars.text_glyph(x=0.135, text="text", text_align="right"))
    r_hat.key("numbers: effective draws", INK, "none")
    return [trace, r_hat]


def draw(answer: Answer) -> Scene:
    posterior = answer.posterior
    traces = posterior.traces(answer.concept)
    quantity = answer.settings.trace if answer.settings.trace in traces else FIRST_TRACE
    chains, sweeps = traces[quantity], posterior.draws.sweep
    table = posterior.diagnostics.loc[answer.concept]
    worst = np.argsort(-table["r_hat"].to_numpy(), kind="stable")[: bars.ROWS]
    table = table.iloc[np.sort(worst)]
    names = [name.replace("precision of", "τ") for name in table.index]
    rows = bars.rows_range(len(table))
    shown = chains[:CHAINS_SHOWN]
    title = f"{len(shown)} of the {len(chains)} chains"
    keys = series_keys([str(number + 1) for number in range(len(shown))])
    draws = [f"{count:,.0f}" if count > 0 else "" for count in table["effective_draws"]]
    return {
        "trace": Axes((0, sweeps[-1]), padded(shown), title, y_label=quantity, keys=keys),
        "chains": series(sweeps, shown.T),
        "r_hat": Axes((0, 0.14), rows),
        **bars.bar_scene("r_hat", names, (table["r_hat"] - 1).clip(0, 0.1)),
        "limit": {"x": np.array([MAX_R_HAT - 1])},
        "worth": {"y": np.arange(len(table)), "text": draws},
    }


def describe(answer: Answer) -> str:
    return answer.posterior.verdict
