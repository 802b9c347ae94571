"""Save what a release writes, from the synthetic demo. Run it with that release:  python make.py FOLDER

The folders beside this script were made so, and must never be made again: they are what users have on their disks.
"""

import json
import shutil
import sys
from pathlib import Path

import numpy as np

from wordbind import Live, Sink, pipelines
from wordbind.analysis import Repair, perform
from wordbind.recordings import DEMO
from wordbind.sinks import Recorder, record
from wordbind.sources import Arrays, Pushed, Recording

TAUGHT, EXAM, KEPT = 41.0, 98.5, 11.0  # seconds into the demo: the lessons' end, the exam's start, the recordings' end


def rows(stream, end):
    blocks = [block.split(end)[0] for block in Recording(DEMO).read(stream)]
    return np.concatenate([block.timeline() for block in blocks]), np.vstack([block.values for block in blocks])


def lessons():
    """The demo's beginning, with a push during each word."""
    times, touch = np.arange(int(50 * TAUGHT)) / 50, {}
    for label in Recording(DEMO).labels().to_pylist():
        if label["stream"] == "word":
            touch.setdefault(label["label"], np.zeros(len(times)))[
                (times > label["start"]) & (times < label["end"])
            ] = 1
    rate = int(Recording(DEMO).facts["audio"].rate)
    audio = (rows("audio", TAUGHT)[1] * 32768).astype(np.int16), rate
    return Arrays(audio=audio, joints=rows("joints", TAUGHT), touch=(times, touch), side="right", hardware="2")


def answers(pipeline, model):
    """What a frozen model makes of the demo's exam."""
    result = pipeline.run(Recording(DEMO, EXAM), load=model, frozen=True)
    tables = {stream: result[stream] for stream in result if stream not in ("revision", "remark")}
    fields = ("symbol", "name", "recalled", "lexicon")
    return {
        stream: table.select([name for name in fields if name in table.column_names]).to_pydict()
        for stream, table in tables.items()
    }


def save_models(folder):
    found = {}
    for name in pipelines.__all__:
        pipeline = getattr(pipelines, name)
        model = pipeline.run(lessons()).model
        model = Repair(model).name("word", 0, "first").model if "word" in model.steps else model
        model.save(folder / f"{name}.model")
        found[name] = answers(pipeline, model)
        if name == "tutor":
            found["path"] = np.column_stack(perform(model, 0).columns)[::20].tolist()
    (folder / "answers.json").write_text(json.dumps(found) + "\n")


def save_recordings(folder):
    class Crash(Sink):
        """Closes first, and so copies the journals as a killed process would leave them."""

        def close(self):
            shutil.copytree(folder / "live", folder / "journal")

    record(Recording(DEMO, end=KEPT), folder / "finished")
    audio, joints = Pushed(int(Recording(DEMO).facts["audio"].rate)), Pushed(100, 7, side="right", hardware="2")
    audio.push_sound(rows("audio", KEPT / 2)[1])
    times, angles = rows("joints", KEPT / 2)
    joints.push(angles[:, :7], times)
    audio.close()
    joints.close()
    session = Live({"audio": audio, "joints": joints}, wall_clock=False)
    pipelines.grounding.run(session, sinks=[Recorder(folder / "live"), Crash()])
    shutil.rmtree(folder / "live")


if __name__ == "__main__":
    save_models(Path(sys.argv[1]))
    save_recordings(Path(sys.argv[1]))
