"""What a lab's class defines, and how one value of its settings becomes a result and a picture."""

import functools
import inspect
from collections.abc import Mapping
from typing import Any, ClassVar

import traitlets

from ...arguments import one_of
from ...pieces import Pieces, finish
from ..plot import Plot
from ..scene import Scene
from .settings import Settings


class InputNeeded(Exception):
    """Raised by `draw` when there is a result, but the student has more to do before it shows."""


class Setting(traitlets.Any):
    """A trait that, in a snapshot, has the snapshot's value and can be given no other."""

    def get(self, obj: Any, cls: Any = None) -> Any:
        return super().get(obj, cls) if obj._fixed is None else obj._fixed[self.name]

    def set(self, obj: Any, value: Any) -> None:
        if obj._fixed is not None:
            raise AttributeError(f"compute, draw and describe cannot change {self.name}.")
        super().set(obj, value)


class Definition(traitlets.HasTraits):
    """A lab's settings and functions. In those that a `Snapshot` calls, `self` never changes."""

    # A lab with several pages of plots names them here, and declares `view = view_setting(VIEWS)`.
    VIEWS: ClassVar[tuple[str, ...]] = ("",)
    view: Any = ""
    title: ClassVar[str]  # shown in the lecture app
    prepared: Any = None
    _fixed: Settings | None = None

    @classmethod
    def plots(cls, view: str) -> list[Plot]:
        raise NotImplementedError

    def prepare(self, earlier: Any) -> Any:
        """What the settings name, such as a table, for `self.prepared`. It may be `earlier`."""

    def compute(self, settings: Settings) -> Any:
        """The result. A slow lab yields drafts (with a `progress`) or None, and returns it."""
        raise NotImplementedError

    def draw(self, result: Any, view: str) -> Scene:
        raise NotImplementedError

    def describe(self, result: Any, view: str) -> str:
        """A plain sentence on what the plots show now."""
        raise NotImplementedError

    def portable_settings(self) -> Settings:
        """The settings as plain values, for `code` and `link`."""
        return self.settings

    @classmethod
    @functools.cache
    def setting_names(cls) -> list[str]:
        """In the order of their declaration, which is that of their controls."""
        members = (member for base in reversed(cls.__mro__) for member in vars(base).items())
        return list(dict.fromkeys(name for name, item in members if isinstance(item, Setting)))

    @classmethod
    def with_defaults(cls, settings: Mapping[str, Any]) -> Settings:
        names = cls.setting_names()
        given = {one_of("setting", name, names): settings[name] for name in settings}
        return Settings({name: getattr(cls, name).default() for name in names} | given)

    @property
    def settings(self) -> Settings:
        return Settings({name: getattr(self, name) for name in self.setting_names()})


class Snapshot:
    """A lab's class at one value of its settings. It opens no widget and starts no thread.

    `inputs` are the settings on which the result depends; the rest change only the picture.
    `earlier` is what an earlier snapshot `prepared`, which saves reading a table again.
    """

    def __init__(self, lab: type[Definition], settings: Mapping[str, Any], earlier: Any = None):
        self.settings = lab.with_defaults(settings)
        names = (name for name in self.settings if not getattr(lab, name).metadata["redraws"])
        self.inputs = Settings({name: self.settings[name] for name in names})
        # The `self` of the lab's functions. It is `__init__` that would make a widget of it.
        self._lab = lab.__new__(lab)
        self._lab._fixed = self.settings
        self._error: ValueError | None = None
        try:
            self.prepared = self._lab.prepared = self._lab.prepare(earlier)
        except ValueError as error:  # it takes the place of the result, as for any bad setting
            self.prepared, self._error = earlier, error

    def steps(self) -> Pieces[Any]:
        if self._error is not None:
            raise self._error
        result = self._lab.compute(self.inputs)
        return (yield from result) if inspect.isgenerator(result) else result

    def result(self) -> Any:
        return finish(self.steps())

    def picture(self, result: Any) -> tuple[Scene, str]:
        """The scene and the sentence, for a result or a draft of the same `inputs`."""
        view = one_of("view", self._lab.view, self._lab.VIEWS)
        return self._lab.draw(result, view), self._lab.describe(result, view)
