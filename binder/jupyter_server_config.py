"""Settings for a Jupyter server that the `bclwidgets` command does not start."""

from bclwidgets.launch import allow_uploads

c = get_config()  # noqa: F821 (Jupyter provides it)
c.ServerApp.tornado_settings = allow_uploads({})
c.LabApp.default_url = "/lab/tree/notebooks/00-start.ipynb"
