"""Putting a model right by hand."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, NamedTuple, Self

from wordbind.analysis.learners import open_learners
from wordbind.data.notices import Revision
from wordbind.dsl.learner import Learner
from wordbind.errors import WordbindError, unknown
from wordbind.files import StrPath
from wordbind.pipeline import Pipeline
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
        pipeline: Needed where the model holds operators of your own, whose code it lacks, for all but naming.
    """

    def __init__(self, model: Model | StrPath, pipeline: Pipeline | None = None) -> None:
        self._original = model if isinstance(model, Model) else Model.load(model)
        self._names = {name: dict(step.names) for name, step in self._original.steps.items()}
        self._operators = open_learners(self._original, pipeline)
        self._learners = {name: each for name, each in self._operators.items() if isinstance(each, Learner)}

    @property
    def model(self) -> Model:
        """The model with the changes so far."""
        steps = {name: replace(step, names=dict(self._names[name])) for name, step in self._original.steps.items()}
        for name, operator in self._operators.items():
            steps[name] = replace(steps[name], state=operator.snapshot("learned"), summary=operator.summary())
        return replace(self._original, steps=steps)

    def entries(self) -> list[ListedEntry]:
        return [
            ListedEntry(step, symbol, names.get(str(symbol)), takes)
            for step, names in self._names.items()
            for symbol, takes in (
                self._learners[step].entries() if step in self._learners else dict.fromkeys(names)
            ).items()
        ]

    def takes(self, step: str, entry: int | str) -> list[int]:
        """The numbers of an entry's remembered takes, the most typical first."""
        symbol = self.find(step, entry)
        return [each.take for each in self._learners[step].exemplars(symbol)] if step in self._learners else []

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
            self._learners[step].rename(symbol, name or None)
        return self

    def merge(self, step: str, entry: int | str, into: int | str) -> Self:
        """Make two entries one, under the second's symbol. The concepts follow."""
        symbol: Any = self.find(step, entry)
        heir: Any = self.find(step, into)
        if symbol == heir:
            raise WordbindError(f"{step} {symbol} cannot be merged into itself")
        with self._changing(step) as learner:
            learner.merge(symbol, heir)
        return self._announce(step, Revision(change="merge", symbol=symbol, into=heir))

    def forget(self, step: str, entry: int | str) -> Self:
        """Drop an entry and its part in any concept."""
        symbol: Any = self.find(step, entry)
        with self._changing(step) as learner:
            learner.forget(symbol)
        return self._announce(step, Revision(change="retire", symbol=symbol))

    def split(self, step: str, entry: int | str, *takes: int) -> Self:
        """Move these takes, with their lessons, to a new entry. Given none, those that differ most from the rest."""
        symbol = self.find(step, entry)
        with self._changing(step) as learner:
            return self._announce(step, learner.split(symbol, takes))

    def drop(self, step: str, entry: int | str, take: int) -> Self:
        """Forget one take, and the lesson that it was part of."""
        symbol: Any = self.find(step, entry)
        with self._changing(step) as learner:
            learner.drop(symbol, take)
        return self._announce(step, Revision(change="move", symbol=symbol, takes=(take,)))

    def unlink(self, step: str, entry: int | str, other_step: str, other: int | str) -> Self:
        """Forget every lesson in which two entries came together. Both stay."""
        pair = (step, self.find(step, entry, True)), (other_step, self.find(other_step, other, True))
        joining = [name for name in self._followers(step) if name in self._followers(other_step)]
        if step == other_step or not joining:
            raise WordbindError(f"no step of the model joins {step} with {other_step}")
        for name in joining:
            with self._changing(name) as learner:
                for revision in list(learner.unlink(*pair)):
                    self._announce(name, revision)
        return self

    def find(self, step: str, entry: int | str, joined: bool = False) -> int | str:
        """The symbol that a symbol, perhaps as text, or else a name stands for.

        Args:
            joined: Also take a stream that learns nothing itself, such as pushes, if a learner holds its symbols.
        """
        if step not in self._names and not (joined and any(self._followers(step))):
            raise unknown("learner", step, self._names)
        named = {name: symbol for symbol, name in self._names.get(step, {}).items()}
        if step not in self._learners:
            return named.get(str(entry), entry)
        symbols: dict[str, int | str] = {str(symbol): symbol for symbol in self._learners[step].entries()}
        symbols = {name: symbols[key] for name, key in named.items() if key in symbols} | symbols
        if str(entry) not in symbols:
            raise unknown(step, str(entry), symbols)
        return symbols[str(entry)]

    @contextmanager
    def _changing(self, step: str) -> Iterator[Learner]:
        for name in [step, *self._followers(step)]:
            if name not in self._operators:
                kind = self._original.steps[name].operator
                raise WordbindError(f"'{name}' is a {kind}, which is not built in; name its file with --pipeline")
        if step not in self._learners:
            raise WordbindError(f"'{step}' is no Learner, so its entries can be named, but not merged or forgotten")
        try:
            yield self._learners[step]
        except ValueError as error:
            raise WordbindError(f"{step}: {error}") from error

    def _announce(self, step: str, revision: Revision) -> Self:
        """Tell the steps that hold a step's symbols, as a run would."""
        if revision.change in ("merge", "retire"):
            pass_on_name(self._names[step], revision.symbol, revision.into)
        for name in filter(self._operators.__contains__, self._followers(step)):
            for consequence in list(self._operators[name].notice(revision.but(step=step)) or ()):
                if isinstance(consequence, Revision):
                    self._announce(name, consequence)
        return self

    def _followers(self, step: str) -> Iterator[str]:
        for name, learned in self._original.steps.items():
            if step in (facts.origin for facts in (learned.facts, *learned.facts.parts)):
                yield name
