"""The figures. Each is made without pyplot, so none opens a window or outlives its use."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from wordbind.analysis.reports.findings import COLOURS, GREY, Card, Findings, probabilities
from wordbind.data.events import Symbol
from wordbind.models.arrays import Floats

STYLE: dict[Any, Any] = {
    "font.size": 9,
    "axes.titlesize": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": GREY,
    "savefig.dpi": 200,
    "svg.fonttype": "none",  # text stays text
    "svg.hashsalt": "wordbind",  # the same figure gives the same file
    "text.parse_math": False,  # a label may hold dollar signs
    "text.usetex": False,
}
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
        axes.broken_barh(bars, (0, 1), facecolors=[span.colour or GREY for span in spans], alpha=0.45)
        for span in spans if len(spans) <= LEGIBLE else ():
            axes.text((span.start + span.end) / 2, 0.45, span.text, ha="center", va="center", size=6)
        axes.set(yticks=[], ylim=(0, 1))
    column[-1].set(xlim=(findings.start, findings.end), xlabel="time in s")
    return figure


def movement(findings: Findings, stream: str, card: Card) -> Figure:
    """The thesis's figure 4.2: some takes, and each state's Gaussian at one standard deviation."""
    figure, facts = Figure((3.2, 2.9)), findings.observer.run.raw_facts(stream)
    segments = [take.segment for take in card.takes if take.segment]
    if not (position := facts.group("position")):
        plain = figure.add_axes((0.18, 0.16, 0.78, 0.8), xlabel="time in s")
        for segment in segments:
            plain.set_prop_cycle(color=COLOURS)
            times = np.linspace(0, segment.end - segment.start, len(segment.raw))
            plain.plot(times, segment.raw[:, : len(COLOURS)], linewidth=0.7)
        return figure
    axes: Any = figure.add_axes((-0.03, 0.08, 0.95, 0.95), projection="3d", computed_zorder=False)
    spatial = findings.spatial(stream)
    paths = [each.features[:, spatial] if spatial else each.raw[:, position] for each in segments]
    for path in paths:
        axes.plot(*path.T, color="#334", linewidth=0.7, alpha=0.7, zorder=2)
    axes.plot(*np.transpose([path[0] for path in paths]), "o", color="#334", markersize=2.5, zorder=3)
    for states in findings.gaussians(stream, card.symbol):
        for place, (mean, factor) in enumerate(zip(*states, strict=True)):
            surface = _ellipsoid(mean[spatial], factor[spatial, spatial])
            axes.plot_surface(*surface, color=COLOURS[place % len(COLOURS)], alpha=0.3, linewidth=0, zorder=1)
    axes.set_aspect("equal", adjustable="datalim")
    for name, axis in zip("xyz", (axes.xaxis, axes.yaxis, axes.zaxis), strict=True):
        axis.set_major_locator(MaxNLocator(3))
        axis.set_tick_params(labelsize=7, pad=-2)
        axis.set_label_text(f"{name} in m", size=7)
        axis.labelpad = -5
    return figure


def matrices(findings: Findings, stream: str) -> Figure:
    """The thesis's figure 4.3: P(symbol | concept), without the rows that nothing uses."""
    shares = probabilities(findings.observer.weights(stream))
    concepts = sorted({concept for concept, _, _ in shares}, key=_order)
    sides = findings.sides(stream)
    rows = [_used(findings, stream, side) for side in range(len(sides))]
    figure = Figure((len(sides) * _inches(len(concepts)) + 1, _inches(max(map(len, rows)))), layout="constrained")
    for side, (axes, name) in enumerate(zip(figure.subplots(1, len(sides)), sides, strict=True)):
        table = np.array([[shares.get((concept, side, each), 0) for concept in concepts] for each in rows[side]])
        titles = [findings.title(name, each) for each in rows[side]], [findings.title(stream, c) for c in concepts]
        _heatmap(axes, np.rint(100 * table.reshape(-1, len(concepts))), *titles, top=100)
        axes.set(xlabel=stream, ylabel=name, title=f"P({name} | {stream}) in %")
    return figure


def symbols(findings: Findings) -> Figure:
    """The thesis's figure 4.4: each lexicon's symbols, and the concept that was estimated from them."""
    figure = Figure((WIDTH, 0.5 + 1.4 * len(findings.symbolic)), layout="constrained")
    column = figure.subplots(len(findings.symbolic), sharex=True, squeeze=False)[:, 0]
    for axes, stream in zip(column, findings.symbolic, strict=True):
        events = findings.events[stream]
        rows = sorted({event["symbol"] for event in events}, key=_order)
        axes.scatter(
            [event["start"] for event in events],
            [rows.index(event["symbol"]) for event in events],
            c=[findings.colour(stream, event["symbol"]) for event in events],
            s=22 if len(events) < LEGIBLE else 7,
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
    heard = Counter(event["symbol"] for event in findings.events[stream])
    concepts = sorted(sorted({key[0] for key in shares[-1]}, key=_order), key=lambda each: -heard[each])[:PANELS]
    sides = findings.sides(stream)
    rows, used = math.ceil(len(concepts) / 4), [_used(findings, stream, side) for side in range(len(sides))]
    figure = Figure((WIDTH, 0.3 + 1.8 * rows), layout="constrained")
    for place, concept in enumerate(sorted(concepts, key=_order), 1):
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
    came = {event[findings.sides(stream)[side]] for event in findings.events[stream]}
    shares = probabilities(findings.observer.weights(stream))
    used = {key[2] for key, share in shares.items() if key[1] == side and (key[2] in came or share > 0.2)}
    return sorted(used, key=_order)


def _order(symbol: Symbol) -> tuple[bool, Symbol]:
    return symbol is not None, symbol


def _ellipsoid(mean: Floats, factor: Floats) -> Floats:
    """A grid of x, y and z. The factor is a Cholesky factor of the covariance."""
    around, down = np.meshgrid(np.linspace(0, 2 * np.pi, 15), np.linspace(0, np.pi, 9))
    sphere = np.array([np.cos(around) * np.sin(down), np.sin(around) * np.sin(down), np.cos(down)])
    return np.asarray(mean[:, None, None] + np.tensordot(factor, sphere, 1))
