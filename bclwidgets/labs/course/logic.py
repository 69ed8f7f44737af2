"""The agent that learns from a rule and from labels."""

import itertools
from typing import Any, NamedTuple

import numpy as np
from bokeh.models import Image, LinearColorMapper

from ...mechanics import LOSSES, MAX_TRUST, RULE_LOSSES, Agent, IntervalWorld, Life
from ...pieces import Pieces
from .. import marks
from ..controls import FRICTION, MASS, SEED, Choice, Slider, Text, log_steps, setting, view_setting
from ..core.settings import Settings
from ..lab import Lab
from ..palette import LEARNED, SHADES
from ..plot import Plot
from ..scene import Axes, Film, Scene
from ..shared import motion

FRAMES = 51
UNDRAWN_PIECES = 6
RECENT_LABELS = 25
CLOSE_UP_LABELS = 30
WINDOW = IntervalWorld.window
LINE = np.linspace(*WINDOW, 81)
_CELLS = np.linspace(*WINDOW, 81)[1::2]
PLANE = np.stack(np.meshgrid(_CELLS, _CELLS), axis=-1)
OPENING = IntervalWorld.settings

LOGIC = Choice("logic", {"product": "product", "Łukasiewicz": "lukasiewicz", "Gödel": "godel"})
RULES = Text("rules", "One a line, with not, and, or, ->, <->. A weight may lead: 2: A(x)", rows=2)
RULE_WEIGHT = Slider("rule c₁", [0.0, *log_steps(0.01, 100)], "What a broken rule costs")
LABEL_WEIGHT = Slider("label c₂", [0.0, *log_steps(0.01, 100)], "How hard a label kicks")
RULE_LOSS = Choice(
    "rule loss",
    {"as for labels": None} | {name: name for name in RULE_LOSSES},
    "How a rule's cost grows with its falsity. The slides' is linear",
)
TRUST = Slider(
    "trust",
    log_steps(1, MAX_TRUST),
    "Multiplies mass and c₂. Earned, it is 100 for A and 1 for B, which has labels of one kind",
    none="earned",
)
LABEL_RATE = Slider("label rate", log_steps(0.01, 10), "Labels for each task in a unit of time")
DURATION = Slider("duration", log_steps(10, 100_000), "How long the agent lives")


class Lives(NamedTuple):
    """The agent's life, its twin's without the rules, and the world that judges both."""

    life: Life
    without_rules: Life
    world: IntervalWorld
    duration: float
    label_rate: float
    frames: list[dict[str, Any]]

    @property
    def progress(self) -> float:
        return float(self.life.time[-1] / self.duration)

    def accuracy(self) -> tuple[float, float]:
        """B's balanced accuracy by now, with the rules and without them."""
        return self.frames[-1]["with"], self.frames[-1]["without"]

    def __repr__(self) -> str:
        return f"<Lives to t = {self.frames[-1]['time']:g}, with the rules and without>"


class LogicLab(Lab):
    """A(x) is taught by labels. B(x, y) is only told "no", and must learn "yes" from a rule."""

    title = "Logic meets perception"
    VIEWS = ("beliefs", "energy")

    rules = setting(IntervalWorld.rule, RULES)
    logic = setting("product", LOGIC)
    c1 = setting(OPENING["c1"], RULE_WEIGHT)
    c2 = setting(OPENING["c2"], LABEL_WEIGHT)
    label_rate = setting(OPENING["label_rate"], LABEL_RATE)
    beta = setting(OPENING["beta"], FRICTION)
    mass = setting(OPENING["mass"], MASS)
    view = view_setting(VIEWS)
    duration = setting(OPENING["duration"], DURATION, more=True)
    loss = setting("squared", Choice("loss", LOSSES), more=True)
    rule_loss = setting(None, RULE_LOSS, more=True)
    trust = setting(None, TRUST, more=True)
    seed = setting(0, SEED, more=True)

    @classmethod
    def plots(cls, view: str) -> list[Plot]:
        if view == "energy":
            return [
                motion.ledger_plot("kicks", "The first kicks"),
                motion.ledger_plot("ledger", "The whole life"),
            ]
        a = Plot("a", "a(x)", x="x", height=240, left=34)
        a.add("a_truth", marks.reference(), "truth", still=True)
        a.add("a_belief", marks.learned(), "belief")
        a.add("a_labels", marks.given(9), "latest labels")
        b = Plot("b", "b(x, y)", x="x", y="y", height=240, left=30)
        shades = LinearColorMapper(palette=SHADES, low=0, high=255)
        low, side = WINDOW[0], WINDOW[1] - WINDOW[0]
        image = Image(image="image", x=low, y=low, dw=side, dh=side, color_mapper=shades)
        b.add("b_belief", image)
        b.key("yes", LEARNED)
        b.add("b_truth", marks.reference(), "truth")
        b.add("b_labels", marks.given(9), "“no”")
        b.add("stimulus", marks.here(), "stimulus")
        title = "B on fresh points"
        score = Plot("score", title, x="time", y="balanced accuracy", height=240, left=34)
        score.add("accuracy", marks.learned(x="time", y="with"), "with the rules")
        score.add("accuracy", marks.rival(x="time", y="without"), "without")
        score.ticks(3)
        motion.cursor(score)
        return [a, b, score]

    def compute(self, settings: Settings) -> Pieces[Lives]:
        world = IntervalWorld(settings.seed)
        choices = {name: settings[name] for name in ("logic", "loss", "rule_loss", "seed")}
        agent = Agent(world.tasks, settings.rules, **choices)
        living = {name: settings[name] for name in (*OPENING, "trust")}
        streams = [
            one.live_in_pieces(world.labels, **living) for one in (agent, agent.without_rules())
        ]
        lives = [next(stream) for stream in streams]
        due, frames = list(np.linspace(0, settings.duration, FRAMES)), []
        for piece in itertools.count():
            life, twin = lives
            behind = int(twin.time[-1] < life.time[-1])
            now = lives[behind].time[-1]
            while due and due[0] <= now * (1 + 1e-12):
                frames.append(_frame(world, life, twin, due.pop(0)))
            draft = Lives(life, twin, world, settings.duration, settings.label_rate, frames.copy())
            if not due:
                break
            # The start looks the same under any settings, so it is shown only if life is slow.
            yield draft if len(frames) > 1 or piece > UNDRAWN_PIECES else None
            lives[behind] = next(streams[behind])
        return draft

    def draw(self, result: Lives, view: str) -> Scene:
        frames = result.frames
        film = {name: np.array([frame[name] for frame in frames]) for name in frames[0]}
        clock = {"clock": Film(time=film["time"])}
        if view == "energy":
            energy = result.life.energy
            early = min(CLOSE_UP_LABELS / result.label_rate, result.duration)
            return clock | {
                **motion.ledger_scene("kicks", energy[energy.index <= early], early),
                **motion.ledger_scene("ledger", energy, result.duration),
            }
        return clock | {
            "a": Axes(WINDOW, (-0.06, 1.06)),
            "a_truth": {"x": np.array([-2, -1, -1, 1, 1, 2]), "y": np.array([0, 0, 1, 1, 0, 0])},
            "a_belief": Film(x=np.tile(LINE.astype(np.float32), (len(film["a"]), 1)), y=film["a"]),
            "a_labels": Film(x=film["A"][:, 0], y=film["A"][:, 1]),
            "b": Axes(WINDOW, WINDOW),
            "b_truth": {"x": np.array([-1, 1, 1, -1, -1]), "y": np.array([-1, -1, 1, 1, -1])},
            "b_belief": Film(image=film["b"]),
            "b_labels": Film(x=film["B"][:, 0], y=film["B"][:, 1]),
            "stimulus": Film(x=film["stimulus"][:, 0], y=film["stimulus"][:, 1]),
            "score": Axes((0, result.duration), (0.4, 1.02)),
            "accuracy": {name: film[name] for name in ("time", "with", "without")},
        }

    def describe(self, result: Lives, view: str) -> str:
        if view == "energy":
            time, last = result.life.energy.index[-1], result.life.energy.iloc[-1]
            supplied, taken = (float(f"{last[name]:.3g}") for name in ("supplied", "dissipated"))
            return (
                f"By t = {time:,.0f} labels and the moving stimulus have supplied {supplied:,g}, "
                f"and friction has taken {taken:,g}. Each label is a jump in kinetic energy."
            )
        with_rules, without = result.accuracy()
        return (
            f"By t = {result.frames[-1]['time']:,.0f}, B, which is only ever told “no”, has a "
            f"balanced accuracy of {with_rules:.2f} with the rules and {without:.2f} without. "
            "Guessing gives 0.50."
        )


def _frame(world: IntervalWorld, life: Life, twin: Life, time: float) -> dict[str, Any]:
    """All that the player shows of one moment."""
    frame: dict[str, Any] = {}
    for task in world.tasks:
        inputs, truths, _ = life.labels(task, time, last=RECENT_LABELS)
        frame[task] = np.full((2, RECENT_LABELS), np.nan, np.float32)
        frame[task][:, : len(truths)] = np.c_[inputs, truths].T[:2]
    stimulus = life.stimulus(time)
    return frame | {
        "time": time,
        "a": life.truth("A", LINE, time).astype(np.float32),
        "b": (255 * life.truth("B", PLANE, time)).round().astype(np.uint8),
        "stimulus": [stimulus.get(name, np.nan) for name in "xy"],
        "with": float(world.accuracy(life, "B", time)),
        "without": float(world.accuracy(twin, "B", time)),
    }
