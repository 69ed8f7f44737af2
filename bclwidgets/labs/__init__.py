"""The labs: controls and plots over the models. `__init__.pyi` lists them."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

# Begins the comm id of a lab's sliders, menus and plots, so that a server can tell their messages.
COMM_PREFIX = "bclwidgets-"
