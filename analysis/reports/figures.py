"""The figures of a whole run."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import Bbox, TransformedBbox

from wordbind.analysis.reports.entries import COLOURS, order
from wordbind.analysis.reports.findings import Findings, probabilities
from wordbind.analysis.reports.style import Figure
from wordbind.data.events import Symbol
from wordbind.models.arrays import Floats

WIDTH, CELL = 11.8, 0.24  # inches
PANELS = 12  # concepts whose histories are drawn
LEGIBLE = 120  # spans in a lane beyond which their text is left out
LARGEST = 60  # rows or columns of a matrix beyond which its cells shrink and lose their text


def timeline(findings: Findings) -> Figure:
    lanes = findings.lanes()
    heights = [3 if lane.trace else 1 for lane in lanes]
    figure = Figure((WIDTH, 0.6 + 0.3 * sum(heights)), layout="constrained")
    column = figure.subplots(len(lanes), sharex=True, height_ratios=heights, squeeze=False)[:, 0]
    for axes, (name, trace, spans) in zip(column, lanes, strict=True):
        axes.set_ylabel(f"{name}\n{trace.quantity}" if trace else name, rotation=0, ha="right", va="center")
        if trace:
            axes.plot(trace.times, trace.level, color="#445", linewidth=0.6)
            axes.plot(trace.times, trace.threshold, color=COLOURS[3], linewidth=0.8)
            axes.set_ylim(trace.limits())
            if trace.power() < 1:
                axes.set_yscale("function", functions=(lambda level: np.sqrt(np.abs(level)), np.square))
            continue
        bars = [(span.start, span.end - span.start) for span in spans]
        axes.broken_barh(bars, (0, 1), facecolors=[span.colour for span in spans], alpha=0.45)
        for span in spans if len(spans) <= LEGIBLE else ():
            text = axes.text((span.start + span.end) / 2, 0.45, span.text, ha="center", va="center", size=6)
            text.set(clip_on=True, in_layout=False)
            text.set_clip_box(TransformedBbox(Bbox([[span.start - 0.3, 0], [span.end + 0.3, 1]]), axes.transData))
        axes.set(yticks=[], ylim=(0, 1))
    column[-1].set(xlim=(findings.start, findings.end), xlabel="time in s")
    return figure


def matrices(findings: Findings, stream: str) -> Figure:
    """The thesis's figure 4.3: P(symbol | concept). The symbols that nothing uses share a last row."""
    shares = probabilities(findings.observer.weights(stream))
    concepts = sorted({concept for concept, _, _ in shares}, key=order)
    sides = findings.sides(stream)
    rows = [_used(findings, stream, side) for side in range(len(sides))]
    figure = Figure((len(sides) * _inches(len(concepts)) + 1, _inches(1 + max(map(len, rows)))), layout="constrained")
    for side, (axes, name) in enumerate(zip(figure.subplots(1, len(sides)), sides, strict=True)):
        unused = {symbol for _, its, symbol in shares if its == side} - set(rows[side])
        groups = {findings.title(name, each): {each} for each in rows[side]} | {"all others": unused}
        table = [[sum(shares.get((c, side, each), 0) for each in group) for c in concepts] for group in groups.values()]
        shown = slice(None if unused or not rows[side] else -1)
        titles = list(groups)[shown], [findings.title(stream, concept) for concept in concepts]
        _heatmap(axes, np.rint(100 * np.array(table[shown])), *titles, top=100)
        axes.set(xlabel=stream, ylabel=name, title=f"P({name} | {stream}) in %")
    return figure


def symbols(findings: Findings) -> Figure:
    """The thesis's figure 4.4: each lexicon's symbols, and the concept that was estimated from them."""
    figure = Figure((WIDTH, 0.5 + 1.4 * len(findings.symbolic)), layout="constrained")
    column = figure.subplots(len(findings.symbolic), sharex=True, squeeze=False)[:, 0]
    for axes, stream in zip(column, findings.symbolic, strict=True):
        takes = findings.takes[stream]
        rows = sorted({take.given for take in takes}, key=order)
        axes.scatter(
            [take.start for take in takes],
            [rows.index(take.given) for take in takes],
            c=[findings.colour(stream, take.symbol) for take in takes],
            s=22 if len(takes) < LEGIBLE else 7,
            linewidths=0,
        )
        ticks = range(0, len(rows), len(rows) // 10 + 1)
        axes.set_yticks(ticks, [findings.title(stream, rows[tick]) for tick in ticks], size=8)
        axes.set(ylabel=stream, ylim=(-0.7, max(len(rows), 1) - 0.3), axisbelow=True)
        axes.grid(axis="y", color="#eee")
    column[-1].set(xlim=(findings.start, findings.end), xlabel="time in s")
    return figure


def histories(findings: Findings, stream: str) -> Figure:
    """The thesis's figure 4.5: P(symbol | concept) over time, for the concepts that came most often."""
    moments = [*findings.observer.histories[stream].items, (findings.end, findings.observer.weights(stream))]
    times, shares = [time for time, _ in moments], [probabilities(weights) for _, weights in moments]
    heard = Counter(take.symbol for take in findings.takes[stream])
    concepts = sorted(sorted({key[0] for key in shares[-1]}, key=order), key=lambda each: -heard[each])[:PANELS]
    sides = findings.sides(stream)
    rows, used = math.ceil(len(concepts) / 4), [_used(findings, stream, side) for side in range(len(sides))]
    figure = Figure((WIDTH, 0.3 + 1.8 * rows), layout="constrained")
    for place, concept in enumerate(sorted(concepts, key=order), 1):
        axes = figure.add_subplot(rows, 4, place, title=f"{stream} {findings.title(stream, concept)}")
        lines = {}
        for side, (name, dashes) in enumerate(zip(sides, cycle(("-", "--", ":", "-.")))):
            for symbol in used[side]:
                if any(course := [each.get((concept, side, symbol), 0) for each in shares]):
                    (line,) = axes.step(
                        times, course, dashes, where="post", color=findings.colour(name, symbol), lw=1.2
                    )
                    lines[course[-1], f"{name} {findings.title(name, symbol)}"] = line
        leading = [key for key in sorted(lines, reverse=True)[:4] if key[0] > 0.15]
        axes.legend([lines[key] for key in leading], [text for _, text in leading], loc="best", fontsize=7)
        axes.set(xlim=(findings.start, findings.end), ylim=(-0.03, 1.05), yticks=[0, 0.5, 1])
        axes.locator_params("x", nbins=4)
    figure.supxlabel("time in s", size=9)
    return figure


def confusion(findings: Findings, stream: str) -> Figure:
    """The thesis's tables 4.1 and 4.2."""
    score, (header, *_) = findings.evaluation[stream], findings.evaluation.confusion(stream)
    counts = np.array(score.confusion.counts)
    figure = Figure((_inches(counts.shape[1]) + 0.6, _inches(len(counts))), layout="constrained")
    axes = figure.add_subplot(xlabel="symbol", title=f"{stream}: {score.error:.2f}% error")
    _heatmap(axes, counts, score.confusion.labels, header[1:], top=counts.max())
    return figure


def learning(findings: Findings) -> Figure:
    figure = Figure((WIDTH, 2.3), layout="constrained")
    errors, sizes = figure.subplots(1, 2)
    for place, score in enumerate(findings.evaluation.scores.values()):
        takes = [point.takes for point in score.curve]
        style: dict[str, Any] = {"marker": "os^"[place % 3], "markerfacecolor": "none", "clip_on": False}
        style["color"] = COLOURS[place % len(COLOURS)]
        errors.plot(takes, [point.error for point in score.curve], **style)
        sizes.plot(takes, [point.symbols for point in score.curve], **style)
    errors.set(xlabel="takes", ylabel="error in each stretch, %", ylim=(0, max(10, errors.get_ylim()[1])))
    sizes.set(xlabel="takes", ylabel="symbols given out", ylim=(0, 1.1 * sizes.get_ylim()[1]))
    sizes.yaxis.set_major_locator(MaxNLocator(5, integer=True))
    figure.legend(sizes.get_lines(), list(findings.evaluation.scores), loc="outside right center", frameon=False)
    return figure


def _heatmap(axes: Axes, table: Floats, rows: Sequence[str], columns: Sequence[str], top: float) -> None:
    if table.size:
        axes.imshow(table, cmap="Blues", vmin=0, vmax=top, interpolation="none")
    across, down = (slice(None, None, len(each) // (LARGEST + 1) + 1) for each in (columns, rows))
    upright = max(map(len, columns)) <= 3
    axes.set_xticks(range(len(columns))[across], _short(columns[across]), size=8, rotation=0 if upright else 90)
    axes.set_yticks(range(len(rows))[down], _short(rows[down]), size=8)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    for row, column in np.argwhere(table) if max(table.shape) <= LARGEST else ():
        colour = "white" if table[row, column] > 0.55 * top else "black"
        axes.text(column, row, f"{table[row, column]:.0f}", ha="center", va="center", size=7, color=colour)


def _short(texts: Sequence[str]) -> list[str]:
    return [text if len(text) <= 20 else f"{text[:19]}…" for text in texts]


def _inches(cells: int) -> float:
    return 1.5 + CELL * min(cells, LARGEST)


def _used(findings: Findings, stream: str, side: int) -> list[Symbol]:
    """The symbols of a side that came in this run, or that a concept leans on."""
    came = set(findings.result[stream][findings.sides(stream)[side]].to_pylist())
    shares = probabilities(findings.observer.weights(stream))
    used = {key[2] for key, share in shares.items() if key[1] == side and (key[2] in came or share > 0.2)}
    return sorted(used, key=order)
