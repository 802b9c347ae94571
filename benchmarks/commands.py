"""Time whole commands, and their peak memory, on the synthetic demo repeated for one hour and for ten."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

WORDBIND = [sys.executable, "-m", "wordbind"]


def timed(*arguments: object, **environment: str) -> tuple[float, float]:
    """A command's seconds, and its peak memory in MB."""
    began, command = time.perf_counter(), [*WORDBIND, *map(str, arguments)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, env=os.environ | environment)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(process.stderr.read().decode())
    return time.perf_counter() - began, usage.ru_maxrss / 1000


def run(title: str, *arguments: object, repeat: int = 3, **environment: str) -> float:
    """Print the best time and the peak memory."""
    seconds, megabytes = zip(*(timed(*arguments, **environment) for _ in range(repeat)), strict=True)
    print(f"{title:32} {min(seconds):6.2f} s {max(megabytes):5.0f} MB", flush=True)
    return min(seconds)


def write_session(folder: Path, hours: float) -> Path:
    """Sound, joints and labels, and a sensor for each word that is touched while it is said."""
    import numpy as np
    import soundfile

    from wordbind.recordings import DEMO
    from wordbind.sources import Recording

    demo, rng = Recording(DEMO), np.random.default_rng(0)
    sound, joints = (np.concatenate([block.values for block in demo.read(stream)]) for stream in ("audio", "joints"))
    times, labels = np.arange(len(joints)) / 100, demo.labels().to_pylist()
    sensors = {label["label"]: np.zeros(len(times)) for label in labels}
    for word in (label for label in labels if label["stream"] == "word"):
        sensors[word["label"]][(word["start"] < times) & (times < word["end"])] = 1
    folder.mkdir()
    with (
        soundfile.SoundFile(folder / "audio.wav", "w", 16_000, 1) as audio_file,
        (folder / "joints.csv").open("w") as joints_file,
        (folder / "touch.csv").open("w") as touch_file,
        (folder / "labels.csv").open("w") as labels_file,
    ):
        print("time", *demo.facts["joints"].columns, sep=",", file=joints_file)
        print("time", *sensors, sep=",", file=touch_file)
        print("start,end,label,stream", file=labels_file)
        for lap in range(round(hours * 3600 / demo.end)):
            start, angles = lap * len(sound) / 16_000, joints + rng.normal(0, 0.02, joints.shape)
            audio_file.write(sound + rng.normal(0, 3e-4, sound.shape))
            np.savetxt(joints_file, np.column_stack([start + times, angles]), "%.3f", ",")
            np.savetxt(touch_file, np.column_stack([start + times, *sensors.values()])[::2], "%.3f", ",")
            for row in labels:
                print(start + row["start"], start + row["end"], row["label"], row["stream"], sep=",", file=labels_file)
    return folder


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        run("--help", "--help")
        run("demo, compiling", "demo", repeat=1, NUMBA_CACHE_DIR=f"{scratch}/numba")
        run("demo", "demo", NUMBA_CACHE_DIR=f"{scratch}/numba")
        times = []
        for hours in (1, 10):
            folder = Path(scratch, str(hours))
            # A child starts with its parent's peak memory, so this process stays small.
            subprocess.run([sys.executable, __file__, "--write", folder, str(hours)], check=True)
            files = ["--audio", folder / "audio.wav", "--joints", folder / "joints.csv"]
            recording, model = folder / "recording", folder / "model"
            importing = run(f"import, {hours} h", "import", *files, "--out", recording, repeat=1)
            replaying = run(f"replay grounding, {hours} h", "replay", "grounding", recording, "--json", "--save", model)
            times.append((importing, replaying))
        print(
            "ten hours against one: import {:.1f}x, replay {:.1f}x".format(
                *(b / a for a, b in zip(*times, strict=True))
            )
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--write", nargs=2, metavar=("FOLDER", "HOURS"), help="only write a session's files")
    if write := parser.parse_args().write:
        write_session(Path(write[0]), float(write[1]))
    else:
        main()
