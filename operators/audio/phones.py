"""Speech spelled in the speaker's own sounds."""

import math
from collections.abc import Iterator

from wordbind.data.events import Evidence, Utterance
from wordbind.data.facts import Facts
from wordbind.data.notices import Remark
from wordbind.dsl.operator import Count, Index, Operator, Positive, learned, running
from wordbind.errors import WordbindError
from wordbind.models.hmm import HMM, Gaussian
from wordbind.models.phones import prime_phones, weigh_phones


class PhoneClassifier(Operator[Utterance, Utterance]):
    """Replace each frame's features by the likeliest state of one Gaussian HMM (eq. 3.26), and weigh the others.

    The HMM is primed once, by RMLE, and then stays as it is. Unless a model or `prime=` supplies it, utterances are
    held back until there is enough speech or the input ends.

    Args:
        phones: States of the HMM.
        priming: Seconds of speech to prime on.
    """

    phones: Count = 14
    priming: Positive = 60.0
    seed: Index = 0

    hmm: HMM[Gaussian] | None = learned(lambda: None)
    waiting: list[Utterance] = running(list)

    primed = True
    sizes = ("phones",)

    def open(self) -> Facts:
        if self.hmm is None and self.frozen:
            raise WordbindError("it is frozen but was never primed; load a model, or prime it")
        return self.facts.but(columns=("phone",), alphabet=self.phones)

    def process(self, utterance: Utterance) -> Iterator[Utterance | Remark]:
        if self.hmm is None and not self.waiting:
            yield Remark(text=f"priming: words are held back until {self.priming:g} s of speech are heard")
        self.waiting.append(utterance)
        if self.hmm or self._heard() >= self.priming:
            yield from self.flush()

    def held(self) -> float:
        return self.waiting[0].start if self.waiting else math.inf

    def flush(self) -> Iterator[Utterance | Remark]:
        if self.hmm is None:
            if not self.waiting:
                return
            self.hmm = prime_phones([each.features for each in self.waiting], self.phones, seed=self.seed)
            yield Remark(text=f"primed on {self._heard():.0f} s of speech")
        waiting, self.waiting = self.waiting, []
        for utterance in waiting:
            phones, weights = self.hmm.label(utterance.features)[:, None], weigh_phones(self.hmm, utterance.features)
            yield utterance.but(features=phones, evidence=Evidence(phones, weights))

    def summary(self) -> list[str]:
        return [f"{len(self.hmm.start)} phones" if self.hmm else "not primed"]

    def _heard(self) -> float:
        return sum(each.end - each.start for each in self.waiting)
