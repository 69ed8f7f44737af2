"""With BCLWIDGETS_NO_SKIPS set, as in .ci/run, a test that would be skipped fails."""

import os

import pytest


def refuse_skip(report):
    if os.environ.get("BCLWIDGETS_NO_SKIPS") and report.skipped and not hasattr(report, "wasxfail"):
        report.outcome = "failed"
        report.longrepr = f"BCLWIDGETS_NO_SKIPS is set. {report.longrepr[-1]}"
    return report


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport():
    return refuse_skip((yield))


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_make_collect_report():
    return refuse_skip((yield))
