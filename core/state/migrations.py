"""Bringing a model of an earlier format up to date. Each step works on plain data."""

from typing import Any

Plain = dict[str, Any]


def migrated(model: Plain, version: int) -> Plain:
    if version < 2:
        for name, step in model["steps"].items():
            _from_format_1(model["pipeline"], name, step)
    return model


def _from_format_1(pipeline: str, name: str, step: Plain) -> None:
    parameters, state = step["parameters"], step["state"]
    if step["operator"] == "Vocabulary" and parameters["leniency"] == 0.16:
        del parameters["leniency"]  # the default then, at which one untaught word in five was obeyed
    for key in [key for key in step["features"] if key.endswith(".any_scale")]:  # PathFeatures
        step["features"][key.removesuffix("any_scale") + "version"] = 1
    if {"categorical", "gaussian"} <= state.keys() and parameters.get("threshold", 0) is None:  # an HMMClusterer
        parameters["threshold"] = -1.8 if step["facts"]["alphabet"] else 4.2  # what None stood for
    if pipeline.startswith(("thesis-", "liu-")):  # these set their own values, and the model does not say which it kept
        step["adjusted"] = [*(f"{name}.{parameter}" for parameter in parameters), *step["features"]]
    if "memory" in (lexicon := _part(state, "model")) and "usage" in lexicon:  # a Lexicon, or a subclass
        for slot, take in lexicon["memory"]["takes"].items():
            take["paired"] = bool(lexicon["memory"]["tally"][2][int(slot)] >= 0)
    if "lessons" in _part(state, "model") and step["facts"]["parts"]:  # Concepts, or a subclass
        state["streams"] = [part["origin"] for part in step["facts"]["parts"]]


def _part(state: Plain, name: str) -> Plain:
    return part if isinstance(part := state.get(name), dict) else {}
