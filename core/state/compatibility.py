"""Whether a model fits a pipeline, and moving what was learned between the two."""

import logging
import re
from collections.abc import Mapping
from dataclasses import fields
from typing import Any, TypeVar

from wordbind.data.events import Segment, Token
from wordbind.data.facts import Facts
from wordbind.dsl.dataflow import Dataflow
from wordbind.dsl.functions import Map
from wordbind.dsl.operator import Operator
from wordbind.dsl.resolution import Resolution
from wordbind.errors import WordbindError
from wordbind.state.conversion import convert, needs_conversion
from wordbind.state.model import Learned, Model

Flow = TypeVar("Flow", bound=Dataflow)


def remember(
    pipeline: Dataflow,
    operators: Mapping[str, Operator[Any, Any]],
    names: Mapping[str, dict[str, str]],
    loaded: Model | None = None,
) -> Model:
    """A loaded learner that had no input in this run stays as it was."""
    steps = dict(loaded.steps) if loaded else {}
    for name, operator in operators.items():
        if operator.state_names("learned"):
            features, earlier = _feature_parameters(pipeline, name), steps.get(name)
            keys = {*features, *(f"{name}.{parameter}" for parameter in operator.settings())}
            steps[name] = Learned(
                type(operator).__name__,
                operator.settings(),
                features,
                _still_true(earlier.facts, operator.facts) if earlier else operator.facts,
                operator.snapshot("learned"),
                operator.summary(),
                dict(names[name]),
                [_title(pipeline.operators[step]) for step in _extractors(pipeline, name)],
                sorted(keys & pipeline.adjusted),
            )
    return Model(pipeline.name, steps)


def with_parameters_of(model: Model, pipeline: Flow) -> Flow:
    """The pipeline with the parameters under which the model learned, wherever the user has not chosen others."""
    current, brought = pipeline.parameters(), {}
    for name, saved in model.steps.items():
        own = {f"{name}.{parameter}": value for parameter, value in saved.parameters.items()}
        for key, value in (saved.features | own).items():
            if current.get(key, value) == value or key in pipeline.adjusted:
                continue
            if key in saved.adjusted or current[key] == _default(pipeline, key):
                brought[key] = value
    if brought:
        listed = ", ".join(f"{key}={value}" for key, value in brought.items())
        logging.getLogger("wordbind").info("the model brings %s", listed)
    return pipeline.set(brought)


def check_pipeline(model: Model, pipeline: Dataflow) -> None:
    """The model must hold this pipeline's learners and no others. It may lack those that lead to others."""
    learners = {name: type(op).__name__ for name, op in pipeline.operators.items() if op.state_names("learned")}
    saved = {name: step.operator for name, step in model.steps.items()}
    if others := [name for name in model.pipeline.split("+")[1:] if name not in learners]:
        raise WordbindError(
            f"the model also binds {' and '.join(others)}; add --modality {' --modality '.join(others)}"
        )
    if not saved.items() <= learners.items() or not _last_learners(pipeline) <= saved.keys():
        listed = [
            ", ".join(f"{name} ({kind})" for name, kind in each.items()) or "nothing" for each in (saved, learners)
        ]
        raise WordbindError(
            f"the model is from another pipeline: '{model.pipeline}' learned {listed[0]}, "
            f"but '{pipeline.name}' learns {listed[1]}"
        )


def check_fit(saved: Learned, operator: Operator[Any, Any], pipeline: Dataflow) -> None:
    """A learner's input must be made as it was when the learner learned, and the learner be of the same size."""
    _check_extractors(saved, operator.name, pipeline)
    earlier = saved.features | {f"{operator.name}.{size}": saved.parameters[size] for size in operator.sizes}
    for key, value in pipeline.parameters().items():
        # An encoder is known by its weights, wherever they lie.
        if earlier.get(key, value) != value and not key.endswith(".encoder"):
            raise WordbindError(f"the model was learned with {key}={earlier[key]}, not {value}; set it so")
    for fact in ("columns", "alphabet", "units", "side", "hardware"):
        then, now = getattr(saved.facts, fact), getattr(operator.facts, fact)
        if fact == "columns" and saved.facts.encoder != operator.facts.encoder:
            continue
        weighed = all(facts.dimensions and facts.groups for facts in (saved.facts, operator.facts))
        if fact == "columns" and weighed:  # further groups may come and go
            then, now = (facts.groups[0].columns for facts in (saved.facts, operator.facts))
        if then and now and (_geometry(then) != _geometry(now) if fact == "hardware" else then != now):
            raise WordbindError(f"the model's '{operator.name}' was learned on input with {fact} {then}, not {now}")
    _check_arm(saved.facts.source, operator.facts.source, operator.name)


def load(
    saved: Learned, operator: Operator[Any, Any], pipeline: Dataflow, opened: Mapping[str, Operator[Any, Any]]
) -> None:
    """Give a learner what it had learned, if that fits. `opened` holds the steps before it."""
    outdated = needs_conversion(saved, operator)
    check_fit(saved, operator, pipeline)
    restore(saved, operator)
    if outdated and "encoder" not in operator.settings():  # a step that has one converts itself as it opens
        before = pipeline.graph.upstream(operator.name)
        first = next(name for name, step in opened.items() if name in before and step.settings().get("encoder"))
        later = [name for name in _extractors(pipeline, operator.name) if first in pipeline.graph.upstream(name)]
        convert(operator, [opened[first], *(opened[name] for name in later if len(opened[name].input_facts) == 1)])


def restore(saved: Learned, operator: Operator[Any, Any]) -> None:
    """State that the operator has gained since the model was saved starts afresh."""
    try:
        if strange := saved.state.keys() - set(operator.state_names("learned")):
            raise ValueError(f"it holds '{min(strange)}'")
        operator.restore(saved.state)
    except ValueError as error:
        raise WordbindError(f"the model's '{operator.name}' does not fit {saved.operator}: {error}") from error


def _last_learners(pipeline: Dataflow) -> set[str]:
    """Those that need no optional input, and lead to no other learner."""
    graph = pipeline.graph
    required = Resolution(pipeline, {each.name: None for each in graph.inputs.values() if not each.optional})
    learners = {
        name for name, step in graph.steps.items() if step.operator.state_names("learned") and required.chosen(step)
    }
    return learners.difference(*map(graph.upstream, learners))


def _check_arm(then: Facts, now: Facts, learner: str) -> None:
    arms = [
        (each.tip, each.columns[joints])
        for each in (then, now)
        if (joints := each.group("joints")) and not each.hardware
    ]
    if (len(arms) == 2 and arms[0] != arms[1]) or (len(arms) == 1 and (then.hardware or now.hardware)):
        raise WordbindError(f"the model's '{learner}' was learned on another arm: its joints or its tip differ")


def _check_extractors(saved: Learned, learner: str, pipeline: Dataflow) -> None:
    then, now = saved.extractors, [_title(pipeline.operators[step]) for step in _extractors(pipeline, learner)]
    if then is None:  # all that is known is the names of the steps that had parameters
        then, upstream = (
            list(dict.fromkeys(key.partition(".")[0] for key in saved.features)),
            pipeline.graph.upstream(learner),
        )
        if set(then) <= set(upstream):
            return
    if then != now:
        made = [" | ".join(each) or "no step" for each in (then, now)]
        raise WordbindError(f"the model's '{learner}' was learned on features from {made[0]}, not from {made[1]}")


def _extractors(pipeline: Dataflow, learner: str) -> list[str]:
    """The steps that may change the segments' features, from the first that says it does."""
    graph, chain, name = pipeline.graph, list[str](), learner
    while (name := graph.edges(graph.steps[name].sources[0])[0].source) in graph.steps:
        step = graph.steps[name]
        if issubclass(step.kind, Token):
            break
        taken, *_, given = step.operator.signature()
        if issubclass(step.kind, Segment) and issubclass(step.sources[0].kind, Segment):
            only_filters = isinstance(taken, TypeVar) and taken is given
            chain = chain if only_filters else [name, *chain]
    declared = [place for place, name in enumerate(chain) if pipeline.operators[name].shapes_features]
    return chain[min(declared, default=0) :]


def _title(operator: Operator[Any, Any]) -> str:
    return getattr(operator.function, "__name__", "map") if isinstance(operator, Map) else type(operator).__name__


def _feature_parameters(pipeline: Dataflow, learner: str) -> dict[str, Any]:
    return {
        f"{name}.{parameter}": value
        for name in pipeline.graph.upstream(learner)
        if pipeline.operators[name].shapes_features
        for parameter, value in pipeline.operators[name].settings().items()
    }


def _default(pipeline: Dataflow, key: str) -> Any:
    step, _, parameter = key.partition(".")
    default = next(each.default for each in fields(pipeline.operators[step]) if each.name == parameter)
    return list(default) if isinstance(default, tuple) else default


def _still_true(then: Facts, now: Facts) -> Facts:
    """A model that goes on with a hand's path keeps its takes of an arm's joints, and so the facts of that arm."""
    had_joints = then.source.hardware or then.source.group("joints")
    if had_joints and not (now.source.hardware or now.source.group("joints")):
        return now.but(raw=then.source, side=then.side, hardware=then.hardware)
    return now.but(side=now.side or then.side)


def _geometry(hardware: str) -> str:
    """All iCubs of version 2.x have one arm."""
    return re.sub(r"(?<=^2)\..*|\.0$", "", hardware)
