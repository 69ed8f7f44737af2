"""Filling numba's cache, so that a lesson's first cell finds the kernels compiled."""

import multiprocessing
import os
import signal
import threading


def compile_kernels() -> None:
    from ..labs import warm_up

    warm_up()


def compile_in_background() -> None:
    """Compile in a process of its own, which never outlives this one."""
    multiprocessing.get_context("spawn").Process(target=_compile_for_parent, daemon=True).start()


def _compile_for_parent() -> None:
    # Ctrl-C is for the server, which asks before it stops.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    compile_kernels()


def _exit_with_parent() -> None:
    """A parent that is killed cannot end its children. numba's cache survives a sudden exit."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)
