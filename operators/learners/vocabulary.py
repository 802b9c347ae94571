"""The best taught learner that we can make."""

from typing import Annotated

from msgspec import Meta

from wordbind.data.events import Segment
from wordbind.display.text import counted
from wordbind.dsl.operator import learned
from wordbind.models import vocabulary
from wordbind.operators.pupil import Pupil


class Vocabulary(Pupil):
    """A lexicon that keeps apart what its teacher does, outvotes a slip, and follows a change of mind.

    Args:
        leniency: Higher accepts more, taught or not. At 0 it is as strict as a `Lexicon`.
    """

    leniency: Annotated[float, Meta(ge=-1, le=1)] = 0.16

    model: vocabulary.Vocabulary = learned(vocabulary.Vocabulary)

    def answer(self, segment: Segment) -> tuple[int | None, float]:
        return self.model.recognise(segment.features, self.leniency)

    def learn(self, segment: Segment, label: int) -> None:
        self.model.learn(segment.features, label)

    def summary(self) -> list[str]:
        entries, lines = self.model.lexicon.entries(), []
        for label, meaning in enumerate(self.meanings):
            heard = [entry.heard for entry in entries if entry.name == str(label)]
            lines.append(f"{meaning}: {counted(len(heard), 'word')} from {counted(sum(heard), 'lesson')}")
        return [counted(len(lines), "meaning"), *lines]
