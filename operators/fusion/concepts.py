"""Concepts that grow."""

from collections import Counter
from collections.abc import Iterator

from wordbind.data.events import Concept, Pair, Symbol, Token
from wordbind.data.facts import Facts
from wordbind.data.notices import Notice, Revision, Taught
from wordbind.display.text import counted
from wordbind.dsl.learner import Weights
from wordbind.dsl.operator import learned, running
from wordbind.errors import WordbindError, unknown
from wordbind.models import concepts
from wordbind.models.lexicon import Change
from wordbind.operators.fusion.concept_learner import ConceptLearner
from wordbind.operators.learners.lexicon import revisions

RECENT = 64  # revisions that a token may have missed while it waited for its partner


class Concepts(ConceptLearner):
    """Join the symbols of any number of streams that keep coming together, into as many concepts as it takes.

    Any two symbols are a lesson. A lone symbol teaches nothing, and recalls those of the other streams. Where the
    tokens of a pair disagree, the surest wins. Revisions of any lexicon are applied to the lessons so far. Its events
    have a place for each stream that it has met, in the order in which it first met them.
    """

    model: concepts.Concepts = learned(concepts.Concepts)
    streams: list[str] = learned(list)  # that of each side of the model
    texts: dict[str, list[str]] = learned(
        dict
    )  # for a stream whose symbols are text, what the model's numbers stand for
    recent: list[tuple[int, Change]] = running(list)

    def open(self) -> Facts:
        parts = self.facts.parts
        if strange := [stream for stream in self.streams if stream not in (part.origin for part in parts)]:
            raise WordbindError(f"the model also binds '{strange[0]}', which is not among its inputs")
        inputs = {part.origin: place for place, part in enumerate(parts)}
        self.order = [
            *self.streams,
            *(each.origin for each in parts if not (each.missing or each.origin in self.streams)),
        ]
        if len(self.order) < 2:
            needed = " or ".join(part.missing for part in parts if part.missing)
            raise WordbindError(f"it needs {needed} as well, or a model that was taught with two streams")
        self.streams = self.streams if self.frozen else self.order
        self.places = [inputs[stream] for stream in self.order]
        spoken = [side for side, place in enumerate(self.places) if parts[place].kind == "sound"]
        if spoken and not self.frozen:
            self.model.name_by(spoken[0])
        joined = (
            parts[place].but(named=parts[place].named or parts[place].origin in self.texts) for place in self.places
        )
        return self.facts.but(origin=self.name, parts=tuple(joined))

    def process(self, pair: Pair) -> Iterator[Concept | Revision]:
        tokens = list(map(pair.tokens.__getitem__, self.places))
        present = {side: token for side, token in enumerate(tokens) if token}
        symbols = {side: found for side, token in present.items() if (found := self._mended(side, token)) is not None}
        if len(symbols) > 1 and (unrelated := pair.unrelated):
            symbols = {side: symbol for side, symbol in symbols.items() if self.order[side] not in unrelated}
        if len(symbols) > 1 and not self.frozen:
            takes = [token.take if token else None for token in tokens]
            yield from revisions(self.model.learn(*map(symbols.get, range(len(tokens))), takes=takes))
        concept, confidence, general = None, 0.0, []
        for side, symbol in symbols.items():
            found, share = self.model.concept(side, symbol)
            if found is None:
                general.append(side)
            elif concept is None or share * present[side].confidence > confidence:
                concept, confidence = found, share * present[side].confidence
        partners = self._partners(*symbols.popitem()) if len(present) == 1 and concept is not None else ()
        yield Concept(
            start=pair.start,
            end=pair.end,
            decided=pair.decided,
            first=tokens[0],
            second=tokens[1],
            others=tuple(tokens[2:]),
            symbol=concept,
            confidence=round(confidence, 4),
            recalled=next((partner for partner in partners if partner is not None), None),
            partners=partners,
            general=tuple(general),
        )

    def notice(self, notice: Notice) -> Iterator[Revision]:
        if isinstance(notice, Revision) and notice.step in self.order and not self.frozen:
            side, texts = self.order.index(notice.step), self.texts.get(notice.step)
            if texts is None or str(notice.symbol) in texts:
                symbol, into = (self._number(side, each) for each in (notice.symbol, notice.into))
                change = Change(notice.change, symbol or 0, into, notice.takes)
                self.recent = [*self.recent[-RECENT:], (side, change)]
                yield from revisions(self.model.revise(side, change))
        elif isinstance(notice, Taught) and not self.frozen:
            yield from revisions(self._catch_up(notice))

    def entries(self) -> dict[int, int | None]:
        return dict.fromkeys(self.model.members())

    def members(self) -> dict[int, dict[str, list[Symbol]]]:
        """The symbols of each stream in each concept."""
        return {
            concept: {
                self.order[side]: [self._symbol(side, each) for each in numbers] for side, numbers in enumerate(sides)
            }
            for concept, sides in self.model.members().items()
        }

    def unlink(self, first: tuple[str, Symbol], second: tuple[str, Symbol]) -> Iterator[Revision]:
        members = []
        for stream, symbol in (first, second):
            if stream not in self.order:
                raise ValueError("they never came together")
            if stream in self.texts and symbol not in self.texts[stream]:
                raise unknown(stream, str(symbol), self.texts[stream])
            members.append((side := self.order.index(stream), self._number(side, symbol) or 0))
        return revisions(self.model.unlink(*members))

    def links(self) -> dict[tuple[tuple[str, Symbol], tuple[str, Symbol]], int]:
        pairs = (zip(lesson.sides, lesson.symbols, strict=True) for lesson in self.model.lessons)
        ends = ([(self.order[side], self._symbol(side, number)) for side, number in pair] for pair in pairs)
        return Counter((first, second) for first, second in ends)

    def weights(self) -> Weights:
        """The remembered lessons. Each symbol counts for its partner's concept, so that slips show."""
        counts: Counter[tuple[Symbol, int, Symbol]] = Counter()
        for lesson in self.model.lessons:
            ends = list(zip(lesson.sides, lesson.symbols, strict=True))
            for (side, symbol), (other, partner) in (ends, ends[::-1]):
                if (concept := self.model.concepts[other].get(partner)) is not None:
                    counts[concept, side, self._symbol(side, symbol)] += 1
        return dict(counts)

    def summary(self) -> list[str]:
        lines = self.lines(self.members())
        loose = {(side, each): None for side, _, each in self.model.general if each not in self.model.concepts[side]}
        general = ", ".join(f"{self.order[side]} {self._symbol(side, each)}" for side, each in loose)
        return [counted(len(lines), "concept"), *lines, *[f"with anything, so in none: {general}"] * bool(general)]

    def _catch_up(self, taught: Taught) -> Iterator[Change]:
        sides = {stream: side for side, stream in enumerate(self.order)}
        for each, stream in taught.apart:
            if each.stream in sides and stream in sides:
                symbol = self._number(sides[each.stream], each.symbol)
                yield from self.model.separate((sides[each.stream], symbol or 0), sides[stream])
        for lesson in taught.lessons:
            met = [next((each for each in lesson if each.stream == stream), None) for stream in self.order]
            symbols = [self._number(side, each.symbol) if each else None for side, each in enumerate(met)]
            yield from self.model.learn(*symbols, takes=[each.take if each else None for each in met])

    def _partners(self, side: int, symbol: int) -> tuple[Symbol, ...]:
        return tuple(
            None if other == side else self._symbol(other, self.model.recall(side, symbol, other)[0])
            for other in range(len(self.order))
        )

    def _mended(self, side: int, token: Token) -> int | None:
        """A token's number in the model, after any revision that overtook the token."""
        symbol = self._number(side, token.symbol)
        for revised, change in self.recent:
            if revised == side and symbol == change.symbol and change.covers(token.take):
                symbol = change.into
        return symbol

    def _number(self, side: int, symbol: Symbol) -> int | None:
        if not isinstance(symbol, str):
            return symbol
        texts = self.texts.get(self.order[side], [])
        if symbol not in texts and not self.frozen:
            texts = self.texts[self.order[side]] = [*texts, symbol]
        return texts.index(symbol) if symbol in texts else None

    def _symbol(self, side: int, number: int | None) -> Symbol:
        texts = self.texts.get(self.order[side])
        return texts[number] if texts and number is not None else number
