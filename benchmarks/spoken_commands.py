"""Six commands from each of several speakers, taught to both learners by simulated tutors.

A SPEAKER folder holds WORD/TAKE.flac, with ten takes or more of each word. The takes are laid out over white noise and
cut out again by each pipeline's own front end. Lessons then go straight to its learner.
"""

import argparse
from dataclasses import replace
from itertools import cycle
from pathlib import Path

import numpy as np
import soundfile
from scipy.signal import resample_poly

from wordbind import Facts, Pipeline
from wordbind.pipelines import commands, liu, liu_commands, standard
from wordbind.sources import Arrays

RATE, LEVEL, NOISE = 16_000, 0.05, 0.05 / 10 ** (30 / 20)
COMMANDS, TAKES, SEEDS = 6, 10, range(20)


def read(path: Path) -> np.ndarray:
    samples, rate = soundfile.read(path)
    return resample_poly(samples, RATE, rate)


def heard(front, clips: list[np.ndarray]) -> np.ndarray:
    """The segment that the front end cuts out for each clip, or None."""
    starts = 2 * RATE + np.cumsum([0, *(len(clip) + 2 * RATE for clip in clips)])
    sound, gain = np.random.default_rng(0).normal(0, NOISE, starts[-1]), LEVEL / np.median([c.std() for c in clips])
    for start, clip in zip(starts, clips, strict=False):
        sound[start : start + len(clip)] += gain * clip
    cut, segments = [], np.full(len(clips), None)
    Pipeline(front.tap(cut.append)).run(Arrays(audio=(sound, RATE)), collect=False)
    for segment in sorted(cut, key=lambda segment: segment.end - segment.start):  # the longest stays
        segments[np.searchsorted(starts, segment.end * RATE) - 1] = segment
    return segments


class Student:
    """A pipeline's learner, which a take that the gate missed never reaches."""

    def __init__(self, pipeline: Pipeline, lessons=()) -> None:
        self.learner = replace(pipeline.operators["command"])
        self.learner.facts = Facts(parts=(Facts(kind="sound"), Facts(named=True)))
        self.learner.meanings = list(range(6))
        for lesson in lessons:
            self.learn(*lesson)

    def learn(self, segment, label: int) -> None:
        if segment:
            self.learner.learn(segment, label)

    def answer(self, segment) -> int | None:
        return segment and self.learner.answer(segment)[0]

    def wrong(self, exam) -> float:
        return 100 * np.mean([self.answer(segment) != label for segment, label in exam])


def deal(speakers: list[np.ndarray], taught: int, rng: np.random.Generator) -> tuple[list, list, list]:
    """Shuffled lessons, an exam on the other takes, and a take of each word that is no command; all with labels."""
    lessons, exam, untaught = [], [], []
    for words in speakers:
        words = rng.permuted(rng.permutation(words), axis=1)
        for label, takes in enumerate(words[:COMMANDS]):
            lessons += [(take, label) for take in takes[:taught]]
            exam += [(take, label) for take in takes[taught:]]
        untaught += [(takes[0], None) for takes in words[COMMANDS:]]
    return [lessons[n] for n in rng.permutation(len(lessons))], exam, untaught


def five_lessons(pipeline: Pipeline, speakers: list[np.ndarray], noises: list, seed: int) -> dict[str, float]:
    rng = np.random.default_rng(seed)
    lessons, exam, untaught = deal(speakers, 5, rng)
    slips = [(take, (label + rng.integers(1, COMMANDS) * (rng.random() < 0.1)) % COMMANDS) for take, label in lessons]
    student = Student(pipeline, lessons)
    return {
        "wrong or null": student.wrong(exam),
        "another command": 100 * np.mean([student.answer(take) not in (label, None) for take, label in exam]),
        "wrong or null after 10% wrong pushes": Student(pipeline, slips).wrong(exam),
        "untaught words accepted": student.wrong(untaught),
    } | ({"noise accepted": student.wrong([(scrap, None) for scrap in noises])} if noises else {})


def lessons_needed(pipeline: Pipeline, speakers: list[np.ndarray], only_errors: bool, seed: int) -> float:
    """Until 98% of three fresh takes of each word are right. The tutor goes through the other seven at most twice."""
    practice, exam, _ = deal(speakers, 7, np.random.default_rng(seed))
    student, lessons = Student(pipeline), 0
    for take, label in practice * 2:
        if not only_errors or student.answer(take) != label:
            student.learn(take, label)
            lessons += 1
            if lessons >= COMMANDS * len(speakers) and student.wrong(exam) <= 2:
                return lessons
    return np.inf


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("speakers", nargs="+", type=Path, metavar="SPEAKER")
    parser.add_argument("--noise", nargs="*", type=Path, default=[], help="other people's talk, or clatter")
    parser.add_argument("--set", nargs=2, action="append", default=[], metavar=("PARAMETER", "VALUE"))
    args = parser.parse_args()
    clips = [
        [read(take) for word in sorted(speaker.iterdir()) for take in sorted(word.iterdir())[:TAKES]]
        for speaker in args.speakers
    ]
    scraps = [
        sound[start : start + length] / sound.std()
        for sound in map(read, args.noise)
        for start, length in zip(range(0, len(sound) - RATE, RATE), cycle((6400, 11_200, 16_000)))
    ]
    for pipeline, front in ((commands, standard.utterances), (liu_commands, liu.cepstra)):
        pipeline = pipeline.set({key: value for key, value in args.set if key in pipeline.parameters()})
        speakers = [heard(front, takes).reshape(-1, TAKES) for takes in clips]
        noises = list(heard(front, scraps)) if scraps else []
        runs = [five_lessons(pipeline, speakers, noises, seed) for seed in SEEDS]
        print(f"{pipeline.name}, five lessons a word, means of {len(SEEDS)} seeds:")
        for figure in runs[0]:
            print(f"  {figure}: {np.mean([run[figure] for run in runs]):.1f}%")
        for name, only_errors in (("correcting errors", True), ("teaching at random", False)):
            needed = [lessons_needed(pipeline, speakers, only_errors, seed) for seed in SEEDS]
            reached = [lessons for lessons in needed if lessons < np.inf]
            median = np.median(reached or needed)
            print(f"  98% right by {name}: reached with {len(reached)} seeds, in a median of {median:g} lessons")


if __name__ == "__main__":
    main()
