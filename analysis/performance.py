"""A learned action as a path of the hand, or as an iCub's joint angles."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from wordbind.data.plain import from_plain
from wordbind.errors import WordbindError, unknown
from wordbind.models.arrays import Floats
from wordbind.models.kinematics import Arm
from wordbind.models.lexicon import Lexicon
from wordbind.models.motion.generation import RATE, UnsafeError, generate, starting_from
from wordbind.models.planning import plan
from wordbind.models.robots.icub import JOINTS
from wordbind.state.model import Model

REST = 1.0  # seconds of stillness at either end, so that a table can be imported and recognised as it is


def perform(model: Model, action: int | str, joints: bool = False, start: Sequence[float] | None = None) -> pa.Table:
    """An action from rest and back to it, at 100 rows a second: `time` and the palm's `x`, `y`, `z` in metres.

    Args:
        action: Its symbol or its name.
        joints: Give the seven angles in degrees instead, within iKin's limits and the default caps on speed.
        start: Where the arm is now, in the same columns.
    """
    step = next(
        (step for step in model.steps.values() if step.operator == "Lexicon" and step.facts.source.units == "m"), None
    )
    if step is None:
        raise WordbindError(
            f"the model of '{model.pipeline}' keeps no movements; `actions`, `grounding` and `tutor` do"
        )
    lexicon, facts = from_plain(step.state["model"], Lexicon), step.facts.source
    entries = lexicon.entries()
    known = {entry.name: entry for entry in entries if entry.name} | {str(entry.symbol): entry for entry in entries}
    if str(action) not in known:
        raise unknown("action", str(action), known)
    columns, shown = JOINTS if joints else ("x", "y", "z"), known[str(action)].signals()
    pose = None if start is None else np.array(start, float)
    if pose is not None and (pose.shape != (len(columns),) or not (np.abs(pose) < (360 if joints else 100)).all()):
        raise WordbindError(f"the start must be {len(columns)} numbers: {', '.join(columns)}")
    if not joints:
        path = generate([each[:, :3] for each in shown], facts.rate)
        return _table(path if pose is None else starting_from(pose, path), columns)
    others = [signal for entry in entries for signal in entry.signals()]
    try:
        planned = plan(Arm(facts.side or "right", facts.hardware or "2"), shown, facts.rate, others=others, start=pose)
    except UnsafeError as error:
        raise WordbindError(f"action {action} cannot be performed: {error}") from error
    return _table(planned.angles, columns)


def _table(movement: Floats, columns: Sequence[str]) -> pa.Table:
    rows = np.pad(movement, ((round(REST * RATE),) * 2, (0, 0)), "edge").round(6)
    return pa.table([np.arange(len(rows)) / RATE, *rows.T.copy()], names=["time", *columns])
