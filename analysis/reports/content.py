"""The findings as the plain data that the page's scripts work on. Takes and entries are known by their places."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain
from typing import Any

from numpy.typing import NDArray

from wordbind.analysis.reports import media
from wordbind.analysis.reports.entries import Entry
from wordbind.analysis.reports.findings import Findings, Lane
from wordbind.analysis.reports.takes import Take
from wordbind.data.facts import Facts
from wordbind.display.text import called

ROOM = 14e6  # characters of sounds and curves in a page
FIRST = 3  # takes of each entry that come before the mistakes


class Content:
    """The page holds every take, and the signals of as many as fit.

    Attributes:
        place: Of each take and entry.
        left_out: How many takes' signals did not fit.
    """

    def __init__(self, findings: Findings) -> None:
        self._findings, self._entries = findings, list(findings.entries.values())
        wanted = [
            chain(*(entry.takes[:FIRST] + entry.in_sentences for entry in self._entries)),
            chain(*(review.problems for review in findings.reviews)),
            chain(*(entry.takes for entry in self._entries)),
            chain(*findings.takes.values()),
        ]
        self._takes = list(dict.fromkeys(chain(*map(_with_parts, wanted))))  # the most wanted first
        self.place: dict[Take | Entry, int] = {each: place for place, each in enumerate(self._takes)}
        self.place |= {each: place for place, each in enumerate(self._entries)}
        self._groups: dict[str, dict[str, Any]] = {}
        self._room, self.left_out = ROOM, 0
        self.data = {
            "start": findings.start,
            "end": findings.end,
            "takes": [self._take(take) | self._signal(take) for take in self._takes],
            "entries": list(map(self._entry, self._entries)),
            "lanes": list(map(self._lane, findings.lanes())),
            "groups": self._groups,
        }

    def places(self, takes: list[Take]) -> list[int]:
        return [self.place[take] for take in takes]

    def _take(self, take: Take) -> dict[str, Any]:
        entry = self._findings.entries.get((take.stream, take.symbol))
        recalled = (f"{stream} {self._findings.title(stream, symbol)}" for stream, symbol in take.recalled)
        fields = {
            "stream": take.stream,
            "start": take.start,
            "end": take.end,
            "entry": entry and self.place[entry],
            "given": None if take.given is None or (entry and take.given == take.symbol) else called(take.given),
            "confidence": take.confidence,
            "number": take.number,
            "label": take.label,
            "problem": take.problem or None,
            "parts": self.places(take.parts) or None,
            "sentence": take.sentence and self.place[take.sentence],
            "recalled": " + ".join(recalled) or None,
        }
        return {name: value for name, value in fields.items() if value is not None}

    def _signal(self, take: Take) -> dict[str, Any]:
        if take.signal is None or not len(raw := take.signal.raw()):
            return {}
        facts, raw = take.signal.facts, raw.reshape(len(raw), -1)
        seconds = len(raw) / (facts.rate or 1) if take.start is None or take.end is None else take.end - take.start
        known: dict[str, Any] = {"seconds": round(seconds, 3)}
        known |= {"outline": media.outline(raw, facts.rate)} if take.signal.audible else {}
        if self._room <= 0:
            self.left_out += 1
            return known
        signal = {"sound": media.playable(raw, facts.rate)} if take.signal.audible else self._curves(take, raw, facts)
        self._room -= len(str(signal))
        return known | signal

    def _curves(self, take: Take, raw: NDArray[Any], facts: Facts) -> dict[str, Any]:
        groups = media.drawn_groups(facts, raw.shape[1])
        self._groups.setdefault(take.stream, {}).update(
            (group.name, {"columns": group.columns[: media.CURVES], "units": group.units, "width": len(group.columns)})
            for group, _ in groups
        )
        curves = {group.name: rows for group, place in groups if (rows := media.curves(raw[:, place]).tolist())}
        return {"curves": curves} if curves else {}

    def _entry(self, entry: Entry) -> dict[str, Any]:
        return {
            "stream": entry.stream,
            "symbol": str(entry.symbol),
            "name": entry.name,
            "title": entry.title,
            "colour": entry.colour,
            "takes": self.places(entry.takes),
            "remembered": bool(entry.remembered),
            "splittable": entry.splittable,
            "heard": self.places(entry.heard),
            "history": entry.history,
            "isConcept": entry.stream in self._findings.concepts,
            "links": [[self.place[other], lessons] for other, lessons in entry.links.items()],
            "repairs": entry.repairs,
        }

    def _lane(self, lane: Lane) -> dict[str, Any]:
        if trace := lane.trace:
            scale = f"{trace.quantity}, {'{:.2f} to {:.2f}'.format(*trace.limits())}"
            scale += ", root scale" * (trace.power() < 1)
            return {"name": lane.name, "scale": scale, "rate": trace.rate, "levels": media.levels(trace)}
        spans = [[*span[:-1], span.take and self.place[span.take]] for span in lane.spans]
        return {"name": lane.name, "spans": spans}


def _with_parts(takes: Iterator[Take]) -> Iterator[Take]:
    """Each take with those that it joins, and after all of them their sentences."""
    found = [each for take in takes for each in (take, *take.parts)]
    return chain(found, (take.sentence for take in found if take.sentence))
