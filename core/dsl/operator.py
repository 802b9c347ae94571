"""The contract between an operator and the runner."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, fields
from functools import cache, partial
from typing import (
    Annotated,
    Any,
    ClassVar,
    Generic,
    Literal,
    TypeVar,
    dataclass_transform,
    get_args,
    get_origin,
    get_type_hints,
)

import msgspec

from wordbind.data.blocks import Level
from wordbind.data.facts import Facts
from wordbind.data.item import Item
from wordbind.data.notices import Notice
from wordbind.data.plain import from_plain, to_plain
from wordbind.errors import WordbindError

In = TypeVar("In", bound=Item, contravariant=True)
Out = TypeVar("Out", bound=Item, covariant=True)
State = TypeVar("State")
Lifetime = Literal["learned", "running"]

Count = Annotated[int, msgspec.Meta(gt=0)]
Positive = Annotated[float, msgspec.Meta(gt=0)]
Seconds = Annotated[float, msgspec.Meta(ge=0, le=3600)]
Index = Annotated[int, msgspec.Meta(ge=0)]


def learned(default_factory: Callable[[], State], *, init: Literal[False] = False) -> State:
    """Declare state that goes into a saved model, and that stays as it is while the operator is `frozen`."""
    return field(default_factory=default_factory, init=init, metadata={"lifetime": "learned"})


def running(default_factory: Callable[[], State], *, init: Literal[False] = False) -> State:
    """Declare state that belongs to one run: buffers, a noise floor, a position."""
    return field(default_factory=default_factory, init=init, metadata={"lifetime": "running"})


@dataclass_transform(eq_default=False, field_specifiers=(field, learned, running))
class _Declared:
    """Makes every subclass a dataclass, so that its annotated attributes are its constructor."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if "__init__" in vars(cls):
            raise WordbindError(f"{cls.__name__} needs no __init__: annotate its parameters, and prepare in open()")
        dataclass(cls, eq=False, repr=False)


class Operator(_Declared, Generic[In, Out]):
    """A step that turns items of type `In` into items of type `Out`.

    Annotated attributes are its parameters, except those declared with `learned` or `running`, which are its state.
    Each run works on a fresh copy, on which it sets:

    Attributes:
        facts: Those of the input stream.
        frozen: Whether learning is off.
        now: For a step that takes events, the data time. What it yields is decided then.
        underway: For each input, the start of the earliest event that has begun but is still to arrive.
        onlookers: Reports and viewers, which a gate calls with its levels.
    """

    name: str = field(default="", kw_only=True)

    primed: ClassVar[bool] = False  # whether `prime=` supplies what this operator learns
    shapes_features: ClassVar[bool] = False  # whether a model learned downstream needs these very parameters
    takes_many: ClassVar[bool] = False  # whether it has any number of inputs
    sizes: ClassVar[tuple[str, ...]] = ()  # the parameters that cannot change once something is learned

    def __post_init__(self) -> None:
        for parameter, value in self.parameters().items():
            setattr(self, parameter, self._checked(parameter, value))
        self.facts = Facts()
        self.second_facts: Facts | None = None
        self.input_facts: list[Facts] = []
        self.frozen = False
        self.now = 0.0
        self.underway = [math.inf, math.inf]
        self.onlookers: list[Callable[[Level], object]] = []

    def _checked(self, parameter: str, value: Any) -> Any:
        """Hold a plain value to its annotation, reading text as the annotated type."""
        try:
            checked = msgspec.convert(to_plain(value), hints(type(self))[parameter], strict=False)
        except TypeError:  # not plain data: a function, say
            return value
        except msgspec.ValidationError as error:
            reason = str(error).replace("`", "").replace("Expected", "expected").replace(", got str", "")
        else:
            if not (isinstance(checked, float) and math.isnan(checked)):
                return checked
            reason = "expected a number"
        raise WordbindError(f"{self.name or type(self).__name__}.{parameter} cannot be {value!r}: {reason}")

    def objection(self, facts: Facts, /) -> str | None:
        """For a step straight after an input: why it cannot take one with these facts. `Either` then passes it over."""
        return None

    def open(self) -> Facts:
        """Check `self.facts`, prepare what follows from them, and give the facts of the output."""
        return self.facts

    def process(self, item: In, /) -> Iterable[Out | Notice]:
        """Take one item and yield whatever can now be decided."""
        raise NotImplementedError

    def notice(self, notice: Notice, /) -> Iterable[Out | Notice]:
        """Heed news from a step upstream. It is passed on in any case."""
        return ()

    def notice_back(self, notice: Notice, /) -> Iterable[Out | Notice]:
        """Heed news that comes along a `Feedback` edge. It goes no further."""
        return ()

    def due(self) -> float:
        """The data time at which to call `wake`, if nothing arrives before."""
        return math.inf

    def wake(self) -> Iterable[Out | Notice]:
        """Act because the time that `due` named has come."""
        return ()

    def held(self) -> float:
        """The start of the earliest event that is being held back, so that a join downstream waits for it."""
        return math.inf

    def flush(self) -> Iterable[Out | Notice]:
        """The input has ended: yield what is left."""
        return ()

    def summary(self) -> list[str]:
        """What has been learned, as lines for a person."""
        return []

    def parameters(self) -> dict[str, Any]:
        ordered = sorted(fields(self), key=lambda each: each.kw_only is True)  # as the constructor takes them
        return {each.name: getattr(self, each.name) for each in ordered if each.init and each.name != "name"}

    def settings(self) -> dict[str, Any]:
        """The parameters that can be written down and set by name, as JSON would give them back."""
        plain = {k: v for k, v in self.parameters().items() if isinstance(v, int | float | str | tuple | list | None)}
        return {name: list(value) if isinstance(value, tuple) else value for name, value in plain.items()}

    def snapshot(self, *lifetimes: Lifetime) -> dict[str, Any]:
        """A copy of the state with these lifetimes, as plain data."""
        return {name: to_plain(getattr(self, name)) for name in self.state_names(*lifetimes)}

    def restore(self, snapshot: Mapping[str, Any]) -> None:
        """Take back what `snapshot` gave."""
        for name, value in snapshot.items():
            setattr(self, name, from_plain(value, hints(type(self))[name]))

    def check_learned(self) -> None:
        """Refuse learned state that a model could not give back."""
        for name in self.state_names("learned"):
            if (hint := hints(type(self))[name]) is dict:  # its keys would come back as text
                raise WordbindError(f"say what the keys of '{name}' are, as in dict[int, float]")
            try:
                from_plain(to_plain(getattr(self, name)), hint)
            except (TypeError, ValueError) as error:
                raise WordbindError(f"'{name}' cannot be kept in a model: {error}") from error

    @classmethod
    def state_names(cls, *lifetimes: Lifetime) -> list[str]:
        return [each.name for each in fields(cls) if each.metadata.get("lifetime") in lifetimes]

    @classmethod
    def signature(cls) -> tuple[Any, ...]:
        """The types of the input, of the second input if there is one, and of the output."""
        return _type_arguments(cls)

    def __ror__(self, streams: tuple[Any, ...]) -> Any:
        if not isinstance(streams, tuple) or not streams or not all(hasattr(each, "through") for each in streams):
            raise WordbindError(f"{type(self).__name__} must follow a stream, or a tuple of them, not {streams!r}")
        return streams[0].through(self, *streams[1:])

    def __repr__(self) -> str:
        shown = (
            f"{name}={getattr(value, '__name__', None) or repr(value)}" for name, value in self.parameters().items()
        )
        return f"{type(self).__name__}({', '.join(shown)})"


hints: Callable[[type], dict[str, Any]] = cache(partial(get_type_hints, include_extras=True))


def _type_arguments(kind: type) -> tuple[Any, ...]:
    """What a class, or its ancestors, put in the brackets of `Operator` or `Join`."""
    if kind.__module__ in (__name__, "wordbind.dsl.join"):
        return tuple(vars(kind)["__parameters__"])
    for base in vars(kind).get("__orig_bases__", kind.__bases__):
        ancestor = get_origin(base) or base
        if issubclass(ancestor, Operator):
            given = dict(zip(vars(ancestor)["__parameters__"], get_args(base), strict=False))
            return tuple(given.get(argument, argument) for argument in _type_arguments(ancestor))
    raise TypeError(f"{kind.__name__} is not an operator")
