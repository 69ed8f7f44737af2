"""The labs with no code in sight, for a lecture. `app.ipynb` shows this under Voilà."""

import html

import ipywidgets

from ..arguments import one_of
from ..tables import BUILT_IN
from .catalogue import NAMES, lab_class
from .controls import button, styled
from .core.sharing import read_link
from .lab import Lab

STYLE = """<style>
.bcl-menu a { display: inline-block; margin: 0 1.2em 0 0; color: var(--jp-content-link-color); }
.bcl-menu a[aria-current] { color: inherit; font-weight: 700; }
.bcl-menu .widget-html-content { font-size: 15px; color: var(--jp-ui-font-color0); }
</style>"""


def app(query: str) -> ipywidgets.Widget:
    """The page for a link's query, such as `lab=MechanicsLab&beta=2`."""
    try:
        lab, problem = lab_from_link(query), ""
    except ValueError as error:
        lab = lab_class("ConceptLab")()
        problem = f"This link cannot be opened. {error} Here is the concept lab instead."
    current = {type(lab).__name__: " aria-current=page"}
    menu = " ".join(
        f'<a href="?lab={name}"{current.get(name, "")}>{lab_class(name).title}</a>'
        for name in NAMES
    )
    link = ipywidgets.HTML()

    def offer() -> None:
        link.value = f'<a href="{html.escape(lab.link())}">Link to these settings</a>'

    lab.observe(lambda _: setattr(link, "value", ""), lab.setting_names())
    alert = f'<p role="alert"><b>{html.escape(problem)}</b></p>' if problem else ""
    make = button(lab, "Make a link", "A link that opens the lab as it is now", offer)
    share = ipywidgets.HBox([make, link])
    return styled(ipywidgets.VBox([ipywidgets.HTML(STYLE + menu + alert), lab, share]), "menu")


def lab_from_link(query: str) -> Lab:
    fields = read_link(query)
    fields.pop("token", None)  # the server's, not a setting
    lab = lab_class(one_of("lab", fields.pop("lab", "ConceptLab"), NAMES))
    for name in fields:
        one_of("setting", name, [*lab.setting_names(), "controls"])
    # Whoever wrote the link must not get to read the server's files.
    one_of("built-in table", fields.get("objects", "toy"), BUILT_IN)
    return lab(**fields)
