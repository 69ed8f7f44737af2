"""numba's cache must never serve a kernel that was compiled from other source."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import bclwidgets

KERNEL = """
from bclwidgets.jit import kernel
from bclwidgets.{constants} import ANSWER

@kernel()
def answer():
    return ANSWER
"""


class Package:
    """A copy of `jit.py`, in a package whose other files the test writes."""

    def __init__(self, folder):
        self.folder = folder
        self.write("__init__", "")
        shutil.copy(Path(bclwidgets.__file__).with_name("jit.py"), folder / "bclwidgets")

    def write(self, module, text):
        path = self.folder.joinpath("bclwidgets", *module.split(".")).with_suffix(".py")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)

    def ask(self, module):
        """The kernel's answer in a new process, and whether it came from the cache."""
        code = f"from bclwidgets.{module} import answer as f; print(f(), len(f.stats.cache_hits))"
        env = os.environ | {"NUMBA_CACHE_DIR": str(self.folder / "cache")}
        output = subprocess.check_output([sys.executable, "-Bc", code], cwd=self.folder, env=env)
        return tuple(map(int, output.split()))


@pytest.mark.parametrize(
    ("kernels", "constants"),
    [
        ("concepts.sweeps", "concepts.prior"),
        ("mechanics.solver.steps", "arguments"),
        ("bridge.forces", "tables.files.deep.limits"),
        ("labs.shading", "labs.palette"),
    ],
)
def test_a_constant_edited_in_a_file_with_no_kernel_is_noticed(tmp_path, kernels, constants):
    package = Package(tmp_path)
    package.write(kernels, KERNEL.format(constants=constants))
    package.write(constants, "ANSWER = 1")
    assert package.ask(kernels) == (1, False)
    package.write(constants, "ANSWER = 2")
    assert package.ask(kernels) == (2, False)


def test_editing_a_lab_compiles_nothing(tmp_path):
    package = Package(tmp_path)
    package.write("concepts.sweeps", KERNEL.format(constants="concepts.prior"))
    package.write("concepts.prior", "ANSWER = 1")
    package.ask("concepts.sweeps")
    package.write("labs.palette", "INK = 'black'")
    assert package.ask("concepts.sweeps") == (1, True)
