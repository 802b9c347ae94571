"""Putting a model right by hand."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple, Self

from wordbind import operators
from wordbind.analysis import learners
from wordbind.analysis.learners import Learner
from wordbind.data.events import Revision
from wordbind.errors import WordbindError, unknown
from wordbind.files import StrPath
from wordbind.pipeline import Pipeline
from wordbind.state.compatibility import check_pipeline, restore
from wordbind.state.model import Model, pass_on_name


class ListedEntry(NamedTuple):
    step: str
    symbol: int | str
    name: str | None
    takes: int | None


class Repair:
    """Changes to a copy of a model: `Repair(path).name("word", 3, "wave").forget("action", 5).model.save(path)`.

    An entry is given by its step, and by its symbol or its name.

    Args:
        pipeline: Needed only to merge or forget where the model holds operators of your own, whose code it lacks.
    """

    def __init__(self, model: Model | StrPath, pipeline: Pipeline | None = None) -> None:
        self._original = model if isinstance(model, Model) else Model.load(model)
        steps = self._original.steps
        if pipeline:
            check_pipeline(self._original, pipeline)
        self._names = {name: dict(step.names) for name, step in steps.items()}
        self._learners: dict[str, Learner] = {}
        for name, step in steps.items():
            if pipeline:
                learner = replace(pipeline.operators[name], **step.parameters)
            elif step.operator in vars(operators)["__all__"]:
                learner = getattr(operators, step.operator)(name=name, **step.parameters)
            else:
                continue
            learner.facts = step.facts
            restore(step, learner)
            learner.open()
            self._learners[name] = learner

    @property
    def model(self) -> Model:
        """The model with the changes so far."""
        steps = {name: replace(step, names=dict(self._names[name])) for name, step in self._original.steps.items()}
        for name, learner in self._learners.items():
            steps[name] = replace(steps[name], state=learner.snapshot("learned"), summary=learner.summary())
        return Model(self._original.pipeline, steps)

    def entries(self) -> list[ListedEntry]:
        return [
            ListedEntry(step, symbol, names.get(str(symbol)), takes)
            for step, names in self._names.items()
            for symbol, takes in (self._takes(step) or dict.fromkeys(names)).items()
        ]

    def name(self, step: str, entry: int | str, name: str) -> Self:
        """Give an entry the name that its events will carry. An empty one takes its name away."""
        symbol, names, name = self.find(step, entry), self._names[step], name.strip()
        if len(name.splitlines()) > 1 or any(letter < " " for letter in name):
            raise WordbindError(f"a name is one line of text, not {name!r}")
        if holder := next((key for key, taken in names.items() if taken == name and key != str(symbol)), None):
            raise WordbindError(f"{step} {holder} is called '{name}' already; merge the two if they are the same")
        names.pop(str(symbol), None)
        names |= {str(symbol): name} if name else {}
        if step in self._learners:
            learners.protect(self._learners[step], symbol, name or None)
        return self

    def merge(self, step: str, entry: int | str, into: int | str) -> Self:
        """Make two entries one, under the second's symbol. The concepts follow."""
        symbol, heir = self.find(step, entry), self.find(step, into)
        if symbol == heir:
            raise WordbindError(f"{step} {symbol} cannot be merged into itself")
        return self._remove(step, symbol, heir)

    def forget(self, step: str, entry: int | str) -> Self:
        """Drop an entry and its part in any concept."""
        return self._remove(step, self.find(step, entry), None)

    def find(self, step: str, entry: int | str) -> int | str:
        """The symbol that a symbol, perhaps as text, or else a name stands for."""
        if step not in self._names:
            raise unknown("learner", step, self._names)
        named = {name: symbol for symbol, name in self._names[step].items()}
        if (takes := self._takes(step)) is None:
            return named.get(str(entry), entry)
        symbols: dict[str, int | str] = {str(symbol): symbol for symbol in takes}
        symbols = {name: symbols[key] for name, key in named.items() if key in symbols} | symbols
        if str(entry) not in symbols:
            raise unknown(step, str(entry), symbols)
        return symbols[str(entry)]

    def _takes(self, step: str) -> dict[Any, int | None] | None:
        return learners.takes_by_symbol(self._learners[step]) if step in self._learners else None

    def _remove(self, step: str, symbol: Any, heir: Any) -> Self:
        for name in [step, *self._followers(step)]:
            if name not in self._learners:
                kind = self._original.steps[name].operator
                raise WordbindError(f"'{name}' is a {kind}, which is not built in; name its file with --pipeline")
        learners.remove(self._learners[step], symbol, heir)
        self._announce(Revision(step=step, change="retire" if heir is None else "merge", symbol=symbol, into=heir))
        return self

    def _announce(self, revision: Revision) -> None:
        """Tell the steps that hold a step's symbols, as a run would."""
        if revision.change in ("merge", "retire"):
            pass_on_name(self._names[revision.step], revision.symbol, revision.into)
        for name in self._followers(revision.step):
            for consequence in list(self._learners[name].notice(revision) if name in self._learners else ()):
                if isinstance(consequence, Revision):
                    self._announce(consequence.but(step=name))

    def _followers(self, step: str) -> Iterator[str]:
        for name, learned in self._original.steps.items():
            if step in (facts.origin for facts in (learned.facts, *learned.facts.parts)):
                yield name
