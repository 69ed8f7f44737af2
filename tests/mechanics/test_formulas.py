import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import special

from bclwidgets.mechanics import ParseError, Potential

formula = Potential.from_formula

# Each is (text, the same function in NumPy).
LEAVES = st.sampled_from(
    [("x", lambda w: w[0]), ("y", lambda w: w[1]), ("1.5", lambda w: 1.5), ("0", lambda w: 0.0)]
)
UNARY = {
    "-({})": np.negative,
    "sin({})": np.sin,
    "cos({})": np.cos,
    "tanh({})": np.tanh,
    "atan({})": np.arctan,
    "({})^2": np.square,
    "tanh({})**3": lambda a: np.tanh(a) ** 3,
    "exp(-({})²)": lambda a: np.exp(-(a**2)),
    "log(2 + sin({}))": lambda a: np.log(2 + np.sin(a)),
    "sqrt(1 + ({})^2)": lambda a: np.sqrt(1 + a**2),
    "sigmoid({})": lambda a: 1 / (1 + np.exp(-a)),
    "cosh(sin({}))": lambda a: np.cosh(np.sin(a)),
    "sinh(cos({}))": lambda a: np.sinh(np.cos(a)),
    "tan(tanh({}))": lambda a: np.tan(np.tanh(a)),
    "1/(2 + 3*exp(sin({})))": lambda a: 1 / (2 + 3 * np.exp(np.sin(a))),
    "log(cosh(sin({})))": lambda a: np.log(np.cosh(np.sin(a))),
    "(2 + cos({}))^-2": lambda a: (2 + np.cos(a)) ** -2,
}
BINARY = {
    "({}) + ({})": np.add,
    "({}) - ({})": np.subtract,
    "({}) * ({})": np.multiply,
    "({}) / (1 + 2^tanh({}))^2": lambda a, b: a / (1 + 2 ** np.tanh(b)) ** 2,
    "({}) / (2 + sin({}))": lambda a, b: a / (2 + np.sin(b)),
    "(2 + cos({}))^tanh({})": lambda a, b: (2 + np.cos(a)) ** np.tanh(b),
}


def combined(table, *parts):
    def build(form, *operands):
        text = form.format(*(text for text, _ in operands))
        return text, lambda w: table[form](*(function(w) for _, function in operands))

    return st.builds(build, st.sampled_from(list(table)), *parts)


FORMULAS = st.recursive(
    LEAVES, lambda part: combined(UNARY, part) | combined(BINARY, part, part), max_leaves=6
)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(FORMULAS, st.tuples(st.floats(-1, 1), st.floats(-1, 1)))
def test_values_match_numpy_and_gradients_match_differences(differences, case, point):
    text, function = case
    potential, point = formula(f"{text} + 0*x*y"), np.array(point)
    assert potential(point) == pytest.approx(function(point), rel=1e-11, abs=1e-12)
    expected = differences(function, point)
    assert potential.gradient(point) == pytest.approx(expected, rel=1e-6, abs=1e-7)


@pytest.mark.parametrize("name", ["exp", "sin", "cos", "tanh"])
@pytest.mark.parametrize("size", [1e-200, 1e-8, 1, 30, 240, 1e6, 1e18])
def test_elementary_functions_are_accurate_at_every_size(name, size):
    x = size * np.random.default_rng(0).uniform(-1, 1, 4000)
    with np.errstate(over="ignore"):
        expected = getattr(np, name)(x)
    floor = 0 if name == "exp" or size < 1 else 1e-15
    np.testing.assert_allclose(formula(f"{name}(x)")(x[:, None]), expected, 2e-15, floor)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("-x^2", -9),
        ("2^x^2", 512),
        ("2**-x * 8", 1),
        ("x - 1 - 1", 1),
        ("12 / x / 2", 2),
        ("1 + 2*x²", 19),
        ("x × 2 − 1e-1", 5.9),
        (" x +\n.5 ", 3.5),
        ("e^x * cos(pi)", -np.exp(3)),
        ("abs(1 - x) + min(x, 2) + max(x, 2)", 7),
    ],
)
def test_notation(text, value):
    assert formula(text)([3]) == pytest.approx(value, rel=1e-14)


def test_corners_have_exact_slopes_on_either_side():
    slopes = formula("abs(x) + max(y, 0)").gradient([[-1e-5, -1e-5], [1e-5, 1e-5]])
    np.testing.assert_allclose(slopes, [[-1, 0], [1, 1]], atol=1e-14)


def test_weights_are_in_alphabetical_order_and_t_is_time():
    potential = formula("w10 + w2*t + B + a")
    assert potential.weights == ("a", "B", "w2", "w10")
    assert potential([0, 0, 2, 0], time=3) == 6


def test_grids_keep_their_shape_and_undefined_places_are_nan():
    grid = np.stack(np.meshgrid([-1.0, 1, 2], [0.0, 1, 2, 3, 4]), axis=-1)
    potential = formula("log(x) + y")
    assert potential.gradient(grid).shape == (5, 3, 2)
    assert np.isnan(potential(grid)[:, 0]).all()
    np.testing.assert_allclose(potential(grid)[:, 2], np.log(2) + np.arange(5))


@pytest.mark.parametrize(
    ("text", "position", "advice"),
    [
        ("", 0, "Expected a number"),
        ("x +", 3, "nothing more"),
        ("2x", 1, r"write \*"),
        ("(x + 1", 0, "never closed"),
        ("x + 1)", 5, "never opened"),
        ("1 + sine(x)", 4, "Did you mean 'sin'"),
        ("max(x)", 0, r"max\(x, y\)"),
        ("sin + x", 0, "is a function"),
        ("x * 1e999", 4, "too large"),
        ("x.real", 1, "Expected one of"),
        ("__import__('os')", 0, "no function"),
        ("(" * 5000 + "x", 60, "nested"),
        ("-" * 5000 + "x", 60, "nested"),
        ("x^" * 5000 + "x", 120, "nested"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_errors_point_at_the_place(text, position, advice):
    with pytest.raises(ParseError, match=advice) as caught:
        formula(text)
    assert caught.value.position == position
    excerpt, caret = str(caught.value).splitlines()[-2:]
    assert excerpt[caret.index("^") :][:1] == text[position : position + 1]


@pytest.mark.parametrize(
    ("text", "advice"),
    [("x+" * 10**6, "Shorten"), ("1 + t", "no weight"), (None, "must be text")],
    ids=["huge", "constant", "none"],
)
def test_refusals(text, advice):
    with pytest.raises(ParseError, match=advice):
        formula(text)


def test_a_long_flat_formula_needs_no_recursion():
    assert formula("+".join(["x"] * 9000)).gradient([1]) == [9000]


@settings(derandomize=True, deadline=None, max_examples=500)
@given(
    st.lists(st.sampled_from([*"xt09.+-*/^(), ²é$\n", "e", "1e308", "abs(", "min("])).map("".join)
)
def test_any_text_is_read_or_refused(text):
    try:
        potential = formula(text)
    except ParseError:
        return
    ones = np.ones(len(potential.weights))
    assert potential.gradient(ones).shape == ones.shape


@pytest.mark.parametrize(("count", "arity", "hidden"), [(1, 1, 1), (64, 2, 8), (75, 5, 3)])
def test_network_potential(differences, count, arity, hidden):
    random = np.random.default_rng(0)
    inputs, targets = random.normal(size=(count, arity)), random.normal(size=count)
    potential = Potential.from_network(inputs, targets, hidden=hidden)

    def loss(w):
        units = w[:-1].reshape(hidden, -1)
        output = np.tanh(inputs @ units[:, :-2].T + units[:, -2]) @ units[:, -1] + w[-1]
        return np.mean((output - targets) ** 2) / 2

    weights = random.normal(size=len(potential.weights))
    assert potential(weights) == pytest.approx(loss(weights), rel=1e-13)
    np.testing.assert_allclose(potential.gradient(weights), differences(loss, weights), atol=1e-9)


@pytest.mark.parametrize(
    ("text", "value", "slope"),
    [
        ("1/(1 + exp(-x))", special.expit, lambda x: special.expit(x) * special.expit(-x)),
        ("e^x/(1 + e^x)", special.expit, lambda x: special.expit(x) * special.expit(-x)),
        ("log(1 + exp(x))", lambda x: np.logaddexp(0, x), special.expit),
        ("ln(2*cosh(x))", lambda x: np.logaddexp(x, -x), np.tanh),
    ],
)
def test_sums_of_exponentials_do_not_overflow(text, value, slope):
    x = np.array([-1e5, -800, -40, -1, 1e-3, 3, 40, 800, 1e5])
    np.testing.assert_allclose(formula(text)(x[:, None]), value(x), rtol=1e-13)
    np.testing.assert_allclose(formula(text).gradient(x[:, None])[:, 0], slope(x), 1e-12, 1e-15)
