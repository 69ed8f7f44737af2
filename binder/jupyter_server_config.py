"""Settings for a Jupyter server that the `bclwidgets` command does not start."""

from bclwidgets.launch import configure

c = get_config()  # noqa: F821 (Jupyter provides it)
configure(c)
c.LabApp.default_url = "/lab/tree/notebooks/00-start.ipynb"
