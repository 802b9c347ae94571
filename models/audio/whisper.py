"""The encoder of OpenAI's Whisper (Radford et al., 2022), in numpy: what is said, with little of who says it."""

import hashlib
import math
from collections.abc import Mapping

import numpy as np
from threadpoolctl import ThreadpoolController

from wordbind.models.arrays import Floats, Singles
from wordbind.models.audio.spectra import FilterBank, frames_of

RATE = 16_000  # samples a second
WINDOW, HOP = 400, 160  # samples
FRAME_RATE = RATE / HOP / 2
LAYERS = 0.7  # the share of the layers after which sounds are told apart best, and voices least
HEAD = 64  # features to an attention head, in every size of the model
PEAK = 1.0  # log10 of the mel power that the loudest moment is brought to, which is usual in what it was trained on
DEPTH = 8.0  # decades under the peak at which the spectrum is cut off


class Whisper:
    """Turns a stretch of sound into a row of features for each 20 ms, each of which depends on the whole stretch.

    The original pads all sound to 30 s. This one does not, so that its time is in proportion to the sound's.

    Args:
        weights: By their names in the published checkpoints, less "model.encoder.".

    Attributes:
        width: Features to a row.
        digest: The SHA-256 of the weights, in hexadecimal.
    """

    def __init__(self, weights: Mapping[str, Singles]) -> None:
        self.weights = {name: np.ascontiguousarray(weights[name], np.float32) for name in sorted(weights)}
        self.width, bands, _ = self.weights["conv1.weight"].shape
        layers = [f"layers.{number}." for number in range(sum(name.endswith("fc1.weight") for name in weights))]
        self.depth = round(LAYERS * len(layers))
        self.layers = layers[: self.depth + 1]
        # A layer's rows are given as whatever comes next would read them.
        self.readers = [*(layer + "self_attn_layer_norm" for layer in layers[1:]), "layer_norm"]
        self._latest: tuple[bytes, Singles] = b"", np.empty(0, np.float32)
        self.bank = FilterBank(np.hanning(WINDOW + 1)[:-1], _mel_filters(bands))
        self.threads = ThreadpoolController()
        digest = hashlib.sha256()
        for array in self.weights.values():
            digest.update(array.data)
        self.digest = digest.hexdigest()

    def __call__(self, samples: Singles) -> Singles:
        """Shape `(samples,)` at 16 kHz to `(ceil(samples / 320), width)`. Row r is centred on 0.02 r s.

        Gain has no effect. Sound beyond the model's 30 s is encoded in equal pieces.
        """
        rows: Singles = self.encode(self.spectra(samples))[self.depth - 1].copy()
        return rows

    def encode(self, spectra: Singles) -> Singles:
        """The rows of each layer, up to the one after `depth`, from what `spectra` gives.

        The latest result is kept, since several steps may ask for one utterance. So do not change it.
        """
        if (latest := self._latest)[0] != spectra.tobytes():
            with self.threads.limit(limits=1, user_api="blas"):  # their number would change the last bits
                rows = _gelu(self._convolved(_gelu(self._convolved(spectra, "conv1", 1)), "conv2", 2))
                pieces = np.array_split(rows, math.ceil(len(rows) / len(self.weights["embed_positions.weight"])))
                layers = np.concatenate([self._transformed(piece) for piece in pieces], axis=1)
            latest = self._latest = spectra.tobytes(), layers
        return latest[1]

    def spectra(self, samples: Singles) -> Singles:
        """The log-mel rows that the model takes, one each 10 ms."""
        padded = np.pad(samples.astype(np.float32), (WINDOW // 2, WINDOW // 2 - 1), "reflect")
        levels = np.log10(self.bank(frames_of(padded, WINDOW, HOP)) + 1e-30)
        return np.asarray((np.maximum(levels - levels.max(), -DEPTH) + PEAK + 4) / 4, np.float32)

    def _transformed(self, rows: Singles) -> list[Singles]:
        layers, rows = [], rows + self.weights["embed_positions.weight"][: len(rows)]
        for layer, reader in zip(self.layers, self.readers, strict=False):
            rows += self._attended(self._normalised(rows, layer + "self_attn_layer_norm"), layer + "self_attn.")
            hidden = self._linear(self._normalised(rows, layer + "final_layer_norm"), layer + "fc1")
            rows += self._linear(_gelu(hidden), layer + "fc2")
            layers.append(self._normalised(rows, reader))
        return layers

    def _attended(self, rows: Singles, name: str) -> Singles:
        query, key, value = (
            self._linear(rows, f"{name}{part}_proj").reshape(len(rows), -1, HEAD).swapaxes(0, 1) for part in "qkv"
        )
        scores = query @ key.swapaxes(1, 2) / math.sqrt(HEAD)
        shares = np.exp(scores - scores.max(axis=2, keepdims=True))
        mixed = shares @ value / shares.sum(axis=2, keepdims=True)
        return self._linear(mixed.swapaxes(0, 1).reshape(rows.shape), name + "out_proj")

    def _convolved(self, rows: Singles, name: str, stride: int) -> Singles:
        windows = np.lib.stride_tricks.sliding_window_view(np.pad(rows, ((1, 1), (0, 0))), 3, axis=0)[::stride]
        return self._linear(windows.reshape(len(windows), -1), name)

    def _linear(self, rows: Singles, name: str) -> Singles:
        weight = self.weights[name + ".weight"]
        return rows @ weight.reshape(len(weight), -1).T + self.weights.get(name + ".bias", np.float32(0))

    def _normalised(self, rows: Singles, name: str) -> Singles:
        standard: Singles = (rows - rows.mean(axis=1, keepdims=True)) / np.sqrt(rows.var(axis=1, keepdims=True) + 1e-5)
        return standard * self.weights[name + ".weight"] + self.weights[name + ".bias"]


def _gelu(x: Singles) -> Singles:
    """By tanh, which is within 0.0005 of the original's erf and many times as fast."""
    return np.asarray(0.5 * x * (1 + np.tanh(x * (0.7978846 + 0.0356774 * x * x))), np.float32)


def _mel_filters(count: int) -> Floats:
    """Triangles of unit area on Slaney's scale, which is linear up to 1 kHz: `(count, WINDOW // 2 + 1)`."""
    step = math.log(6.4) / 27
    mels = np.linspace(0, 15 + math.log(RATE / 2 / 1000) / step, count + 2)
    edges = np.where(mels < 15, mels * 1000 / 15, 1000 * np.exp(step * (mels - 15)))
    frequencies = np.fft.rfftfreq(WINDOW, 1 / RATE)
    corners = np.lib.stride_tricks.sliding_window_view(edges, 3)
    return np.array([np.interp(frequencies, each, [0, 2 / (each[2] - each[0]), 0]) for each in corners])
