"""The figure of one entry that is not a sound."""

from typing import Any

import numpy as np
from matplotlib.ticker import MaxNLocator

from wordbind.analysis.reports import media
from wordbind.analysis.reports.entries import COLOURS, Entry
from wordbind.analysis.reports.findings import Findings
from wordbind.analysis.reports.style import Figure
from wordbind.analysis.reports.takes import Signal
from wordbind.data.facts import POSITION
from wordbind.dsl.learner import Learner
from wordbind.models.arrays import Floats

TAKES = 8
XYZ = slice(len(POSITION.columns))


def signals(entry: Entry) -> list[Signal]:
    return [take.signal for take in entry.takes if take.signal and not take.signal.audible]


def figure(findings: Findings, entry: Entry) -> Figure:
    """The hand's paths, beside a panel for each other group of columns."""
    shown = signals(entry)[:TAKES]
    takes = [signal.raw().reshape(len(signal.raw()), -1) for signal in shown]
    groups = media.drawn_groups(shown[0].facts, min(take.shape[1] for take in takes))
    drawn = Figure((3.2 * len(groups), 2.9), layout="constrained")
    for place, (group, columns) in enumerate(groups, 1):
        if group.name == POSITION.name:
            axes = drawn.add_subplot(1, len(groups), place, projection="3d", computed_zorder=False)
            _in_space(axes, [take[:, columns] for take in takes], findings, entry)
            continue
        wide = len(group.columns) > media.CURVES
        axes = drawn.add_subplot(1, len(groups), place, xlabel="% of the columns" if wide else "% of the take")
        axes.set_ylabel(group.name + f" in {group.units}" * bool(group.units))
        for take in takes:
            axes.set_prop_cycle(color=COLOURS)
            curves = media.curves(take[:, columns])
            axes.plot(np.linspace(0, 100, len(curves)), curves, linewidth=0.7)
        if 1 < len(group.columns) <= media.CURVES:
            axes.legend(axes.lines[: len(group.columns)], group.columns, fontsize=6, frameon=False)
    return drawn


def _in_space(axes: Any, paths: list[Floats], findings: Findings, entry: Entry) -> None:
    """The thesis's figure 4.2: some takes, and each state's Gaussian at one standard deviation."""
    learner, ports = findings.result.operators.get(entry.stream), findings.observer.ports
    features = [signal.features()[:, XYZ] for signal in signals(entry) if signal.features]
    if features and isinstance(learner, Learner) and ports[entry.stream].facts.columns[XYZ] == POSITION.columns:
        paths = features[:TAKES]  # which may have been moved or scaled, and the Gaussians with them
        for states in learner.gaussians(entry.symbol):
            for mean, factor in zip(*states, strict=True):
                surface = _ellipsoid(mean[XYZ], factor[XYZ, XYZ])
                axes.plot_wireframe(*surface, color="#889", alpha=0.35, linewidth=0.3, rstride=2, cstride=3, zorder=1)
    for path in paths:
        axes.plot(*path.T, color=entry.colour, linewidth=0.9, zorder=2)
    axes.plot(*np.transpose([path[0] for path in paths]), "o", color="#334", markersize=2.5, zorder=3)
    axes.set_aspect("equal", adjustable="datalim")
    axes.set_box_aspect(None, zoom=0.88)
    for name, axis in zip("xyz", (axes.xaxis, axes.yaxis, axes.zaxis), strict=True):
        axis.set_major_locator(MaxNLocator(3))
        axis.set_tick_params(labelsize=7, pad=-2)
        axis.set_label_text(f"{name} in m", size=7)
        axis.labelpad = -5


def _ellipsoid(mean: Floats, factor: Floats) -> Floats:
    """A grid of x, y and z. The factor is a Cholesky factor of the covariance."""
    around, down = np.meshgrid(np.linspace(0, 2 * np.pi, 25), np.linspace(0, np.pi, 13))
    sphere = np.array([np.cos(around) * np.sin(down), np.sin(around) * np.sin(down), np.cos(down)])
    return np.asarray(mean[:, None, None] + np.tensordot(factor, sphere, 1))
