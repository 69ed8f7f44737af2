"""What a rule does to the truth values in it. The agent's forces are tested against this."""


def penalty_slopes(a_x: float, a_y: float, b_xy: float, c1: float) -> tuple[float, float, float]:
    """The slopes of V = c₁ a(x) a(y) (1 - b(x, y)) along a(x), a(y) and b(x, y)."""
    return c1 * a_y * (1 - b_xy), c1 * a_x * (1 - b_xy), -c1 * a_x * a_y
