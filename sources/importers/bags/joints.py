"""JointState messages, whose joints come by name, in any order, and perhaps from several publishers."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from wordbind.data.facts import numbered
from wordbind.display.text import abridged, counted, duration
from wordbind.errors import WordbindError, blaming
from wordbind.models.arrays import Floats
from wordbind.sources.importers.bags.bag import Bag
from wordbind.sources.importers.bags.spool import Spool, batches
from wordbind.sources.importers.headings import choose_names
from wordbind.sources.importers.options import Options
from wordbind.sources.importers.table import Table

SILENCE = 0.25  # seconds without the main publisher, after which the others' messages make rows
LATE = 1.0  # seconds after which a joint's first reading is worth a remark


class BagJoints(Table):
    """A row for each message of the publisher that has most to say, with the others' latest readings."""

    standard = clocked = True

    def __init__(self, bag: Bag, stream: str, options: Options) -> None:
        topic = bag.choose(stream, options.topic, ["JointState"])
        self._spool, self._places = Spool(), dict[str, int]()
        self._first: dict[str, tuple[float, float]] = {}
        self._readings: Counter[tuple[str, ...]] = Counter()
        self.remarks: list[str] = []
        self._decode(bag, topic)
        if not self._first:
            raise WordbindError(f"{bag.path}: {topic} holds no joint positions")
        # By name, so that two bags of one robot agree however their messages are ordered.
        names = sorted(self._first, key=lambda name: name.zfill(99) if self._nameless else name)
        with blaming(bag.path):
            chosen = choose_names(stream, names, options)
        self._names = [names[place] for place in chosen.values()]
        self.columns, self.units = list(chosen), ["s", *["rad"] * len(chosen)]
        self.notes = [f"taking {topic} for {stream}"] * (not options.topic)
        self._remark()
        descriptions = [each for each in bag.of_type(["String"]) if each.endswith("robot_description")]
        self.urdf = getattr(bag.beside(topic, descriptions), "data", None)

    def rows(self) -> Iterator[Floats]:
        places = [1 + self._places[name] for name in self._names]
        main = [1 + self._places[name] for name in self._readings.most_common(1)[0][0]]
        latest, heard = np.array([self._first[name][1] for name in self._names]), -np.inf
        for batch in self._spool:
            batch = np.pad(batch, [(0, 0), (0, 1 + len(self._places) - batch.shape[1])], constant_values=np.inf)
            times, values = batch[:, 0], np.vstack([latest, batch[:, places]])
            sources = np.maximum.accumulate(np.where(np.isinf(values), 0, np.arange(len(values))[:, None]))
            values = np.take_along_axis(values, sources, axis=0)[1:]
            leads = ~np.isinf(batch[:, main]).all(axis=1)
            led = np.maximum.accumulate(np.where(leads, times, heard))
            latest, heard = values[-1], led[-1]
            yield np.column_stack([times, values])[leads | (times - led > SILENCE)]

    def _decode(self, bag: Bag, topic: str) -> None:
        """Spool a row for each message, with infinity for the joints of which it says nothing."""
        self._unusable, self._nameless = 0, True
        for batch in batches(bag.messages(topic)):
            layouts: dict[tuple[str, ...], list[int]] = {}
            for row, (_, state) in enumerate(batch):
                names = tuple(state.name) or numbered("joint_", len(state.position))
                self._nameless &= not state.name
                if names and len(names) == len(state.position):
                    layouts.setdefault(names, []).append(row)
                else:
                    self._unusable += 1
            for name in dict.fromkeys(name for names in layouts for name in names):
                self._places.setdefault(name, len(self._places))
            rows = np.full((len(batch), 1 + len(self._places)), np.inf)
            rows[:, 0] = [time for time, _ in batch]
            for names, found in layouts.items():
                places = [1 + self._places[name] for name in names]
                rows[np.ix_(found, places)] = [batch[row][1].position for row in found]
                self._readings[tuple(sorted(names))] += len(found) * len(names)
            for name in self._places.keys() - self._first.keys():
                if len(known := np.flatnonzero(np.isfinite(column := rows[:, 1 + self._places[name]]))):
                    self._first[name] = rows[known[0], 0], column[known[0]]
            if layouts:
                self._spool.append(rows[sorted(row for found in layouts.values() for row in found)])

    def _remark(self) -> None:
        if self._unusable:
            self.remarks.append(f"leaving out {counted(self._unusable, 'message')} without a position for each joint")
        if unused := sorted(self._places.keys() - set(self._names)):
            self.remarks.append(f"leaving out {abridged(unused)}")
        starts = {name: self._first[name][0] for name in self._names}
        if (delay := max(starts.values()) - min(starts.values())) > LATE:
            name = max(starts, key=starts.__getitem__)
            self.remarks.append(f"{name} first comes after {duration(delay)}, and is taken to be still until then")
