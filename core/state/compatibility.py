"""Moving what was learned between running operators and a model, refusing a model that does not fit."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from wordbind.dsl.dataflow import Dataflow
from wordbind.dsl.operator import Operator
from wordbind.errors import WordbindError
from wordbind.state.model import Learned, Model


def remember(
    pipeline: Dataflow, operators: Mapping[str, Operator[Any, Any]], names: Mapping[str, dict[str, str]]
) -> Model:
    steps = {
        name: Learned(
            type(operator).__name__,
            operator.settings(),
            _feature_parameters(pipeline, name),
            operator.facts,
            operator.snapshot("learned"),
            operator.summary(),
            dict(names[name]),
        )
        for name, operator in operators.items()
        if operator.state_names("learned")
    }
    return Model(pipeline.name, steps)


def check_pipeline(model: Model, pipeline: Dataflow) -> None:
    """The model must hold this pipeline's learners and no others. Those behind an optional input may be absent."""
    learners = {name: type(op).__name__ for name, op in pipeline.operators.items() if op.state_names("learned")}
    saved = {name: step.operator for name, step in model.steps.items()}
    if not saved.items() <= learners.items() or learners.keys() & pipeline.graph.essential() - saved.keys():
        listed = [
            ", ".join(f"{name} ({kind})" for name, kind in each.items()) or "nothing" for each in (saved, learners)
        ]
        raise WordbindError(
            f"the model is from another pipeline: '{model.pipeline}' learned {listed[0]}, "
            f"but '{pipeline.name}' learns {listed[1]}"
        )


def check_fit(saved: Learned, operator: Operator[Any, Any], pipeline: Dataflow) -> None:
    """A learner's input must be made as it was when the learner learned, and the learner be of the same size."""
    earlier = saved.features | {f"{operator.name}.{size}": saved.parameters[size] for size in operator.sizes}
    for key, value in pipeline.parameters().items():
        if earlier.get(key, value) != value:
            raise WordbindError(f"the model was learned with {key}={earlier[key]}, not {value}; set it so")
    for fact in ("columns", "alphabet", "units", "side"):
        then, now = getattr(saved.facts, fact), getattr(operator.facts, fact)
        if then and now and then != now:
            raise WordbindError(f"the model's '{operator.name}' was learned on input with {fact} {then}, not {now}")


def restore(saved: Learned, operator: Operator[Any, Any]) -> None:
    try:
        operator.restore({name: saved.state[name] for name in operator.state_names("learned")})
    except (KeyError, ValueError) as error:
        raise WordbindError(f"the model's '{operator.name}' does not fit {saved.operator}: {error}") from error


def _feature_parameters(pipeline: Dataflow, learner: str) -> dict[str, Any]:
    return {
        f"{name}.{parameter}": value
        for name in pipeline.graph.upstream(learner)
        if pipeline.operators[name].shapes_features
        for parameter, value in pipeline.operators[name].settings().items()
    }
