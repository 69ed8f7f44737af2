"""What holds for all labs."""

import gc
import threading

import ipywidgets
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import bclwidgets as bcl
from bclwidgets.labs.app import lab_from_link
from bclwidgets.labs.catalogue import NAMES, lab_class
from tests.labs.hands import canvas, control, drive, refusal, widgets

every_lab = pytest.mark.parametrize("name", NAMES)


def moved(name):
    """The lab with each slider in sight one stop from where it was."""
    lab = lab_class(name)()
    for slider in widgets(lab, ipywidgets.SelectionSlider):
        slider.index += 1 if slider.index + 1 < len(slider.options) else -1
    lab.wait()
    return lab


def picture(lab):
    lab.wait()
    return {name: value for name, value in canvas(lab).get_state().items() if "scene_" in name}


def test_the_catalogue_lists_every_public_lab():
    assert set(NAMES) == {name for name in bcl.__all__ if name.endswith("Lab")}


@every_lab
def test_every_control_goes_to_both_ends(name):
    assert drive(lab_class(name)()) >= 6


@every_lab
def test_every_source_is_filled_with_the_columns_that_its_glyphs_read(name):
    lab = lab_class(name)()
    for view in lab.VIEWS:
        lab.view = view
        scene = lab.draw(lab.wait(), view)
        for plot in lab.plots(view):
            assert plot.name in scene
            for source, model in plot.sources.items():
                assert model.data
                assert set(model.data) <= set(scene[source]), source
                assert len({len(column) for column in scene[source].values()}) == 1, source


@every_lab
def test_code_and_link_recreate_the_picture(name):
    lab = moved(name)
    assert picture(eval(lab.code(), {"bcl": bcl})) == picture(lab)
    assert picture(lab_from_link(lab.link())) == picture(lab)
    assert ("seed=" in lab.code()) == ("seed" in lab.settings)


@every_lab
def test_reset_returns_to_the_opening_picture(name):
    opening, lab = picture(lab_class(name)()), moved(name)
    assert picture(lab) != opening
    control(lab, "Reset").click()
    assert picture(lab) == opening


@every_lab
@pytest.mark.parametrize("bad", [float("nan"), -1e99, "<b>x</b>", [[]], {"a": None}])
def test_a_bad_setting_gives_a_message_and_the_lab_goes_on(name, bad):
    lab = lab_class(name)()
    opening = picture(lab)
    for setting, good in lab.settings.items():
        if lab.trait_metadata(setting, "redraws"):
            continue
        setattr(lab, setting, bad)
        with pytest.raises(ValueError) as error:
            lab.wait()
        assert (canvas(lab).state, canvas(lab).sentence) == ("failed", str(error.value)), setting
        lab.set(**{setting: good})
        lab.stop()
    lab.run()
    assert picture(lab) == opening


@every_lab
def test_closing_leaves_no_widget_and_no_thread(name):
    def census():
        gc.collect()
        return sum(
            issubclass(type(one), ipywidgets.Widget) and bool(one.comm) for one in gc.get_objects()
        )

    def use():
        lab = lab_class(name)()
        for toggle in widgets(lab, ipywidgets.ToggleButton):
            toggle.value = True
        for view in lab.VIEWS:
            lab.view = view
        lab.wait()
        lab.close()
        for thread in threading.enumerate():
            if thread.name == "bclwidgets-lab":
                thread.join(60)
                assert not thread.is_alive()

    use()
    before = census()
    use()
    assert census() <= before


def test_a_closed_lab_can_be_shown_again():
    lab = bcl.MechanicsLab(beta=3.0)
    lab.close()
    assert "application/vnd.jupyter.widget-view+json" in lab._repr_mimebundle_()
    assert lab.wait().beta == 3


def test_a_closed_lab_given_another_table_answers_from_it():
    lab = bcl.ConceptLab("animals")
    lab.close()
    lab.set(objects="penguins", examples={"c": ["Adelie 1", "Adelie 2"]})
    assert "Gentoo 1" in lab.wait().objects.index


def test_only_the_named_controls_are_shown():
    lab = bcl.MechanicsLab(controls=["beta", "duration"])
    sliders = widgets(lab, ipywidgets.SelectionSlider)
    assert [slider.description for slider in sliders] == ["friction β", "duration"]
    assert "controls=['beta', 'duration']" in lab.code()
    with pytest.raises(ValueError, match="Did you mean 'beta'"):
        bcl.MechanicsLab(controls=["betta"])
    with pytest.raises(ValueError, match="Did you mean 'mass'"):
        bcl.MechanicsLab(masss=2)


def test_a_value_between_the_stops_is_kept_exactly():
    lab = bcl.MechanicsLab()
    for value, readout in [(0.1234, "≈0.123"), (5000, "5,000"), (0, "0"), (2.0, "2")]:
        lab.beta = value
        assert (lab.wait().beta, control(lab, "friction β").label) == (value, readout)


@pytest.mark.parametrize("method", ["compute", "draw", "describe"])
def test_an_error_planted_in_a_lab_is_shown_and_fails_the_drive(method):
    class Broken(bcl.SizeLab):
        pass

    def broken(self, *arguments):
        return getattr(bcl.SizeLab, method)(self, *arguments) if self.size_scale != 100 else 1 / 0

    setattr(Broken, method, broken)
    lab = Broken()
    with pytest.raises(ZeroDivisionError):
        drive(lab)
    assert "ZeroDivisionError" in canvas(lab).sentence


def test_an_error_planted_in_a_callback_is_shown_and_fails_the_drive():
    lab = bcl.SizeLab()
    lab.observe(lambda _: 1 / 0, "sampling")
    control(lab, "sampling").index = 1
    assert "ZeroDivisionError" in refusal(lab)
    with pytest.raises(ZeroDivisionError):
        lab.wait()
    with pytest.raises(ZeroDivisionError):
        drive(lab)


@settings(derandomize=True, deadline=None, max_examples=15)
@given(
    st.lists(st.sampled_from([0.1, 0.5, 0.9, None, -1]), max_size=12), st.sampled_from([0.2, None])
)
def test_after_any_burst_the_lab_settles_on_the_last_value(burst, last):
    lab = bcl.ConceptLab("animals")
    for value in [*burst, last]:
        lab.spike_probability = value
    assert picture(lab) == picture(bcl.ConceptLab("animals", spike_probability=last))
    assert canvas(lab).state == "done"
