"""What people type by mistake must not become a weight."""

import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import bclwidgets as bcl
from bclwidgets.mechanics import ParseError

formula = bcl.Potential.from_formula


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("Pi*x", 3 * np.pi),
        ("PI*x + 𝜋", 4 * np.pi),
        ("x⁴", 81),
        ("x¹⁰", 3**10),
        ("2*x⁻¹", 2 / 3),
        ("-x⁴", -81),
        ("(x - 1)⁵", 32),
        ("½*x²", 4.5),
        ("x^½ + ¾", 3**0.5 + 0.75),
        ("Sin(x) + EXP(x)", np.sin(3) + np.exp(3)),
        ("(x - e)^2", (3 - np.e) ** 2),
        ("x – 1", 2),
        ("log10(x) + log2(x)", np.log10(3) + np.log2(3)),
    ],
)
def test_what_can_mean_only_one_thing_is_read(text, value):
    potential = formula(text)
    assert potential.weights == ("x",)
    assert potential([3]) == pytest.approx(value, rel=1e-14)


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("x^2 + y^2 + xy", "x*y?"),
        ("(xy - 1)^2", "x*y?"),
        ("ab + a^2 + b^2", "a*b?"),
        ("w1^2 + w2^2 + w1w2", "w1*w2?"),
        ("x^2 - xt", "x*t?"),
        ("sin(pix)", "pi*x?"),
        ("sinx", "sin(x)?"),
        ("Sinhx", "sinh(x)?"),
        ("x^2 + xcos2t", "x*cos(2*t)?"),
        ("theta^2 - costheta", "cos(theta)?"),
        ("x*sqrt2", "sqrt(2)?"),
        ("x^2/2 - x*sin(wt)", "w*t?"),
        ("x^2 - x*cos(ωt)", "ω*t?"),
        ("ax^2 + bx + c", "a*x?"),
        ("kx^2/2", "k*x?"),
        ("x*sin(omegat)", "omega*t?"),
        ("px^2 + x", "p*x?"),
        ("ax^2 + x", "a*x?"),
        ("xe^(-x)", "x*e?"),
        ("1 - cosθ", "cos(θ)?"),
        ("1 - costheta", "cos(theta)?"),
        ("lnp", "ln(p)?"),
        ("(w1w2 - 1)^2", "w1*w2?"),
        ("x₁x₂", "x₁*x₂?"),
        ("x(x - 1)", "write x*("),
        ("sin²(x)", "sin(x)^2"),
        ("(x - 1)^2 + (e - 2)^2", "exp(1)"),
        ("(a - 1)^2 + (t - 2)^2", "t is the time"),
        ("X^2 + x*y", "Did you mean x?"),
        ("x1^2 + x₁", "Did you mean x1?"),
        ("(x - sin(T))^2", "time is written t"),
        ("(x - time)^2", "time is written t"),
        ("E^(-x^2)", "Did you mean e"),
        ("min(x, inf)", "finite"),
        ("a^2+b^2+c^2+d^2+e^2", "exp(1)"),
        ("(e - 1)² + (f - 1)²", "exp(1)"),
        ("r^2 + s^2 + t^2", "t is the time"),
        ("½x²", "write *"),
        ("x½", "write *"),
        ("xⁿ", "Expected one of"),
        ("eˣ + x", "Expected one of"),
        ("COS + x", "is a function"),
    ],
)
def test_the_rest_is_refused_with_what_was_meant(text, advice):
    with pytest.raises(ParseError, match=re.escape(advice)):
        formula(text)


@pytest.mark.parametrize(
    ("text", "weights"),
    [
        ("beta^2 + a*b + theta + t", "a b beta theta"),
        ("w^2 + w1^2 + w11^2 + bias", "bias w w1 w11"),
        ("x₁^2 + x₂^2 + x_y", "x_y x₁ x₂"),
        ("a + b + c + d*e^(-f^2)", "a b c d f"),
        ("x^2 + xi^2 + mu^2 + m^2 + layer1^2", "layer1 m mu x xi"),
        ("x^2 - e^cos(x) + e + sin(t)", "x"),
        ("(u - t)^2 + s^2", "s u"),
        ("logit^2 + mint + E^2 + size", "E logit mint size"),
    ],
)
def test_honest_names_stay_weights(text, weights):
    assert formula(text).weights == tuple(weights.split())


@settings(derandomize=True, deadline=None, max_examples=100)
@given(st.lists(st.sampled_from(["a", "b", "k", "w1", "w2", "θ", "mass"]), min_size=2, max_size=4))
def test_following_the_advice_gives_the_product(factors):
    squares = " + ".join(f"{name}^2" for name in factors)
    with pytest.raises(ParseError) as caught:
        formula(f"{squares} + {''.join(factors)}")
    assert f"Did you mean {'*'.join(factors)}?" in str(caught.value)


def test_a_stimulus_is_read_in_the_same_way():
    with pytest.raises(ParseError, match=re.escape("sin(t)?")):
        bcl.Agent({"A": 1}, "A(x)").live(stimulus={"x": "2*sint"}, duration=1)


@pytest.mark.parametrize("lab", ["MechanicsLab", "SettlingLab", "ActionLab"])
@pytest.mark.parametrize(
    ("typed", "name"),
    [("Bowl", "bowl"), ("two-wells", "two wells"), (" Two_Wells ", "two wells")],
)
def test_a_landscape_is_found_however_it_is_typed(lab, typed, name):
    result = getattr(bcl, lab)(landscape=typed).wait()
    motion = result[0] if isinstance(result, tuple) else result
    assert motion.potential is bcl.LANDSCAPES[name].potential


@pytest.mark.parametrize(
    ("typed", "advice"), [("bowls", "'bowl'"), ("double-well", "'two wells'"), ("valley", "narrow")]
)
def test_a_wrong_landscape_is_no_formula(typed, advice):
    with pytest.raises(ValueError, match=f"no landscape.*{advice}"):
        bcl.MechanicsLab(landscape=typed).wait()
