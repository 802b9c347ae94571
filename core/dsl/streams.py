"""The language in which pipelines are written. Building a stream opens nothing and runs nothing."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Sequence
from typing import Any, Generic, Literal, TypeVar, get_args, overload

from wordbind.data.blocks import Hand, Joints, Signal, Sound, Touch
from wordbind.data.events import Event, Mark
from wordbind.data.item import Item
from wordbind.data.kinds import kind_of
from wordbind.dsl.functions import Filter, Map, Tap
from wordbind.dsl.operator import Operator
from wordbind.errors import WordbindError

T = TypeVar("T", bound=Item, covariant=True)
U = TypeVar("U", bound=Item)


class Stream(Generic[T]):
    """An edge of a pipeline, carrying items of type `kind`. Use one twice to branch."""

    def __init__(self, kind: type[Item], label: str, sources: Sequence[Stream[Any]] = ()) -> None:
        self.kind, self.label, self.sources = kind, label, tuple(sources)

    @overload
    def __or__(self, step: Operator[T, U]) -> Stream[U]: ...
    @overload
    def __or__(self, step: Callable[[T], U | None]) -> Stream[U]: ...
    def __or__(self, step: Operator[T, U] | Callable[[T], U | None]) -> Stream[U]:
        if isinstance(step, Operator):
            return self.through(step)
        if Operator in getattr(step, "__mro__", ()):
            raise WordbindError(f"{step.__name__} needs its brackets: write {step.__name__}()")
        if not callable(step):
            raise WordbindError(f"{self.label} must be followed by an operator or a function, not {step!r}")
        return self.map(step)

    def map(self, function: Callable[[T], U | None], *, name: str = "") -> Stream[U]:
        """Apply a function to each item. If it returns another type of item than it takes, annotate that."""
        return Step(Map(function, name=name), [self], _returned_kind(function) or self.kind)

    def filter(self, keep: Callable[[T], object], *, name: str = "") -> Stream[T]:
        """Keep the items for which a function is true."""
        return Step(Filter(keep, name=name), [self])

    def tap(self, look: Callable[[T], object], *, name: str = "") -> Stream[T]:
        """Call a function on each item, and pass the item on."""
        return Step(Tap(look, name=name), [self])

    def if_present(self, *, once_learned: bool = False) -> Stream[T]:
        """The same stream, which a join does without if its inputs are absent.

        Args:
            once_learned: Only where a loaded model has learned it, so that a slip in its name is an error.
        """
        return IfPresent(self, once_learned)

    def through(self, operator: Operator[Any, U], *second: Stream[Any]) -> Stream[U]:
        return Step(operator, [self, *second])


class Step(Stream[T]):
    """The output of an operator."""

    def __init__(
        self, operator: Operator[Any, Any], sources: Sequence[Stream[Any]], kind: type[Item] | None = None
    ) -> None:
        *taken, given = operator.signature()
        label = type(operator).__name__ + (f" '{operator.name}'" if operator.name else "")
        if len(sources) > len(taken) and not operator.takes_many:
            raise WordbindError(
                f"{label} takes {('one input', 'two inputs', 'three inputs')[len(taken) - 1]}, not {len(sources)}"
            )
        if operator.takes_many and len(sources) < 2:
            raise WordbindError(f"{label} takes two or more inputs, as in (a, b) | {type(operator).__name__}()")
        for source, wanted in zip(sources, taken * len(sources), strict=False):
            _require(source, (wanted.__bound__ or Item) if isinstance(wanted, TypeVar) else wanted, label)
        super().__init__(kind or (sources[0].kind if isinstance(given, TypeVar) else given), label, sources)
        self.operator = operator


class Input(Stream[T]):
    """A stream of a recording or a device. A pipeline runs without an optional one, and without what needs it.

    Any name will do. One that is not audio, joints, torso, hand, touch, marks or episodes is a `Signal`, unless a
    `kind` is given.
    """

    @overload
    def __init__(self: Input[Sound], name: Literal["audio"], *, optional: bool = False) -> None: ...
    @overload
    def __init__(self: Input[Joints], name: Literal["joints", "torso"], *, optional: bool = False) -> None: ...
    @overload
    def __init__(self: Input[Hand], name: Literal["hand"], *, optional: bool = False) -> None: ...
    @overload
    def __init__(self: Input[Touch], name: Literal["touch"], *, optional: bool = False) -> None: ...
    @overload
    def __init__(self: Input[Mark], name: Literal["marks", "episodes"], *, optional: bool = False) -> None: ...
    @overload
    def __init__(self: Input[Signal], name: str, *, optional: bool = False) -> None: ...
    @overload
    def __init__(self, name: str, kind: type[T], *, optional: bool = False) -> None: ...
    def __init__(self, name: str, kind: type[Item] | None = None, *, optional: bool = False) -> None:
        super().__init__(kind or kind_of(name), f"input '{name}'")
        self.name, self.optional = name, optional


class Either(Stream[T]):
    """The first of several streams whose inputs are there."""

    def __init__(self, first: Stream[T], *others: Stream[T]) -> None:
        for other in others:
            _require(other, first.kind, f"the alternative to {first.label}")
        super().__init__(first.kind, " or ".join(stream.label for stream in (first, *others)), (first, *others))


class IfPresent(Stream[T]):
    """What `Stream.if_present` gives."""

    def __init__(self, source: Stream[T], once_learned: bool) -> None:
        super().__init__(source.kind, source.label, [source])
        self.once_learned = once_learned


class Feedback(Stream[U]):
    """A stream of events that is used before it is defined, as the second input of an earlier step."""

    def __init__(self, kind: type[U]) -> None:
        if not issubclass(kind, Event):
            raise WordbindError(f"feedback carries events, not {kind.__name__}")
        super().__init__(kind, "feedback")
        self.target: Stream[U] | None = None

    def connect(self, target: Stream[U]) -> None:
        """Say which stream comes back."""
        _require(target, self.kind, self.label)
        self.target = target


def _require(source: Stream[Any], wanted: Any, label: str) -> None:
    if not issubclass(source.kind, wanted):
        names = " or ".join(kind.__name__ for kind in get_args(wanted) or [wanted])
        raise WordbindError(f"{label} takes {names}, but {source.label} gives {source.kind.__name__}")


def _returned_kind(function: Callable[..., Any]) -> type[Item] | None:
    returned = inspect.signature(function, eval_str=True).return_annotation
    return next((k for k in get_args(returned) or [returned] if isinstance(k, type) and issubclass(k, Item)), None)
