"""The speech experiment of Liu and others, as printed. docs/teaching-commands.md lists what had to be chosen."""

from wordbind import Input, Pipeline, Utterance
from wordbind.operators import LVQ, MFCC, Bandpass, EnergyGate, Framer, Mono, OverlapSynchronizer, Resampler
from wordbind.pipelines.standard import push


def without_gain(utterance: Utterance) -> Utterance:
    """The first cepstrum is the log of the level, so take its peak off it."""
    cepstra = utterance.features.copy()
    cepstra[:, 0] -= cepstra[:, 0].max()
    return utterance.but(features=cepstra)


cepstra = (
    Input("audio")
    | Mono()
    | Resampler(16_000)
    | Framer(256, hop=256)
    | Bandpass(120, 5000, bands=4)
    | EnergyGate(order=4, margin=8)
    | MFCC(13, filters=26, hop=160, liftering=22)
    | without_gain
)
command = (cepstra, push) | OverlapSynchronizer(name="pairs") | LVQ(radius=36.0, name="command")

liu_commands = Pipeline(command, name="liu-commands")
