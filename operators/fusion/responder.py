"""Deciding to answer."""

import math
from collections.abc import Iterator
from typing import Annotated

from msgspec import Meta

from wordbind.data.events import Concept, Reply
from wordbind.data.facts import Facts
from wordbind.data.notices import Remark
from wordbind.dsl.operator import Operator, Seconds, running


class Responder(Operator[Concept, Reply]):
    """Answer a word alone with its action, and anything else alone with its word. Sinks carry the answer out.

    So nothing but speech ever moves the arm. Two words in one sentence that ask for different actions get no answer.

    Args:
        confidence: The least that is answered. A pair that was shown once reaches at most 0.67, and twice 0.8. A word
            whose last lessons disagree stays under 0.5.
        heard: The least confidence in a word itself. Its answer moves the arm, so a near miss had better get none.
        pause_to_speak, pause_to_move: Seconds for which the tutor must have stopped moving before each kind of answer.
            A tutor who goes on sooner only hesitated, and gets none.
    """

    confidence: Annotated[float, Meta(ge=0.5, le=1)] = 0.7
    heard: Annotated[float, Meta(ge=0.5, le=1)] = 0.9
    pause_to_speak: Seconds = 1.0
    pause_to_move: Seconds = 1.75

    waiting: list[Reply] = running(list)
    moved: float = running(lambda: -math.inf)  # when the tutor's latest movement ended
    asked: list[tuple[Reply, bool]] = running(list)  # by the words of one sentence, each with whether it is sure

    def open(self) -> Facts:
        parts = self.facts.parts
        self.speech = [place for place, part in enumerate(parts) if part.kind == "sound"]
        self.movement = [place for place, part in enumerate(parts) if part.kind in ("joints", "hand")]
        self.lag = max((parts[place].lag for place in self.movement), default=0.0)
        return self.facts.but(origin=self.name)

    def process(self, concept: Concept) -> tuple[()]:
        for token in filter(None, (concept.tokens[place] for place in self.movement)):
            self.waiting = [reply for reply in self.waiting if self._turn(reply) <= token.start]
            self.moved = max(self.moved, token.end)
        if concept.end >= self.moved:  # or the tutor has gone on already
            self.waiting += self._answer(concept)
        return ()

    def due(self) -> float:
        """The words of a sentence all come at one moment, and a step wakes after the last."""
        return self.now if self.asked else max(self.now, min(map(self._due, self.waiting), default=math.inf))

    def wake(self) -> Iterator[Reply | Remark]:
        yield from self._settle_sentence()
        ready = [reply for reply in self.waiting if self._due(reply) <= self.now]
        self.waiting = [reply for reply in self.waiting if reply not in ready]
        yield from (reply.but(decided=self.now) for reply in ready)

    def flush(self) -> Iterator[Reply | Remark]:
        yield from self._settle_sentence()
        waiting, self.waiting = self.waiting, []
        yield from (reply.but(decided=self.now) for reply in waiting)

    def _due(self, reply: Reply) -> float:
        turn = self._turn(reply)
        return math.inf if self.underway[0] < turn else round(turn + self.lag, 6)

    def _turn(self, reply: Reply) -> float:
        """The time until which the tutor must keep still."""
        moves = any(self.facts.parts[place].origin == reply.lexicon for place in self.movement)
        return self.moved + (self.pause_to_move if moves else self.pause_to_speak)

    def _answer(self, concept: Concept) -> Iterator[Reply]:
        (place, token), *others = ((place, token) for place, token in enumerate(concept.tokens) if token)
        spoken = place in self.speech
        if others or not concept.partners or (token.segment and not token.segment.whole):
            return
        sure = concept.confidence >= self.confidence and not (spoken and token.confidence < self.heard)
        wanted = [*self.movement, *range(len(concept.partners))] if spoken else self.speech
        if (other := next((each for each in wanted if concept.partners[each] is not None), None)) is not None:
            reply = Reply(
                start=concept.start,
                end=concept.end,
                decided=self.now,
                symbol=concept.partners[other],
                confidence=concept.confidence,
                lexicon=self.facts.parts[other].origin,
            )
            if spoken and token.segment and token.segment.finding:
                self.asked.append((reply, sure))
            elif sure:
                yield reply

    def _settle_sentence(self) -> Iterator[Remark]:
        asked, self.asked = self.asked, []
        for lexicon in dict.fromkeys(reply.lexicon for reply, sure in asked if sure):
            replies = [(reply, sure) for reply, sure in asked if reply.lexicon == lexicon]
            if len({reply.symbol for reply, _ in replies}) == 1:
                self.waiting.append(next(reply for reply, sure in replies if sure))
            else:
                named = " and ".join(dict.fromkeys(f"{lexicon} {reply.symbol}" for reply, _ in replies))
                yield Remark(text=f"one sentence asks for {named}, so it gets no answer")
