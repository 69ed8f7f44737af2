from urllib.parse import quote

import ipywidgets
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import bclwidgets as bcl
from bclwidgets.labs import Lab
from bclwidgets.labs.app import app, lab_from_link
from tests.labs.hands import widgets


def test_a_link_typed_by_hand():
    lab = lab_from_link("?lab=MechanicsLab&beta=2&landscape=narrow+valley&controls=beta&token=abc")
    assert (lab.wait().beta, lab.landscape, lab.controls) == (2, "narrow valley", ["beta"])
    assert "abc" not in lab.link()


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("lab=Mechanics", "Did you mean 'MechanicsLab'"),
        ("lab=SizeLab&beta=1", "no setting 'beta'"),
        ("lab=%5B1%5D", "no lab"),
        ("lab=SizeLab&controls=7", "no control"),
        ("objects=marks.csv", "no built-in table"),
        ("lab=" + quote("<b>x</b>"), "no lab '<b>x</b>'"),
        ("examples=" + "[" * 3000, "brackets"),
        ("seed=" + "1" * 9000, "8,000 characters"),
    ],
)
def test_a_bad_link_gives_a_message_and_a_lab(query, message):
    with pytest.raises(ValueError, match=message):
        lab_from_link(query)
    page = app(query)
    text = widgets(page, ipywidgets.HTML)[0].value
    assert "This link cannot be opened" in text
    assert "<b>x" not in text
    assert widgets(page, Lab)[0].wait().converged


@settings(derandomize=True, deadline=None, max_examples=25)
@given(st.text(min_size=1, max_size=12) | st.sampled_from(["1", "null", "'''", "=1+1", "a&b=c"]))
def test_any_name_survives_code_and_link(name):
    lab = bcl.ConceptLab(
        "animals", {"x": ["cow"], name: ["dog", "cat"]}, concept=name, tolerance=0.05
    )
    for copy in (eval(lab.code(), {"bcl": bcl}), lab_from_link(lab.link())):
        assert copy.settings == lab.settings
        copy.close()
    lab.close()
