"""A model's learners as operators again, without a run."""

from dataclasses import replace
from typing import Any

from wordbind import operators
from wordbind.dsl.dataflow import Dataflow
from wordbind.dsl.operator import Operator
from wordbind.state.compatibility import check_pipeline, restore
from wordbind.state.model import Model


def open_learners(model: Model, pipeline: Dataflow | None = None) -> dict[str, Operator[Any, Any]]:
    """A copy of each, by its step. A model holds no code, so one that is not built in needs its pipeline."""
    if pipeline:
        check_pipeline(model, pipeline)
    opened = {}
    for name, step in model.steps.items():
        if pipeline:
            learner = replace(pipeline.operators[name], **step.parameters)
        elif step.operator in vars(operators)["__all__"]:
            learner = getattr(operators, step.operator)(name=name, **step.parameters)
        else:
            continue
        learner.facts = step.facts
        restore(step, learner)
        learner.open()
        opened[name] = learner
    return opened
