import threading

import pytest

from bclwidgets.labs.core.runner import Runner


def endless(draft, began):
    def job():
        while True:
            yield draft
            began.set()

    return job


def quick(result):
    def job():
        yield None
        return result

    return job


def test_a_new_job_ends_the_one_before():
    reports, began = [], threading.Event()
    runner = Runner()
    runner.submit(endless("old", began), reports.append)
    began.wait(10)
    runner.submit(quick("new"), reports.append)
    assert runner.wait(10) == reports[-1] == ("done", "new", None)
    assert {report.state for report in reports if report.result == "old"} == {"working"}


@pytest.mark.parametrize("draft", ["rough", None])
def test_stopping_keeps_the_draft_and_never_an_older_result(draft):
    runner, began = Runner(), threading.Event()
    runner.submit(quick("older"), lambda report: None)
    runner.wait(10)
    runner.submit(endless(draft, began), lambda report: None)
    began.wait(10)
    with pytest.raises(TimeoutError):
        runner.wait(0.01)
    runner.stop()
    assert runner.wait(10) == ("stopped", draft, None)


def test_a_slow_job_marks_the_old_picture_as_out_of_date():
    reports, go = [], threading.Event()
    runner = Runner()

    def slow():
        go.wait(10)
        yield None
        return "late"

    runner.submit(slow, reports.append)
    assert [report.state for report in reports] == ["waiting"]
    go.set()
    assert runner.wait(10).result == "late"


def test_a_redraw_does_not_compute():
    reports, runs = [], []
    runner = Runner()
    runner.submit(lambda: quick(runs.append(1) or "result")(), lambda report: None)
    runner.wait(10)
    runner.redraw(reports.append)
    runner.wait(10)
    assert (len(runs), reports) == (1, [("done", "result", None)])
