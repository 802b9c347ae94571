"""The best pipelines that we can make."""

from functools import partial

from wordbind import Concept, Either, Feedback, Input, Movement, Pipeline, Segment, Stream
from wordbind.operators import (
    Bandpass,
    ClickFilter,
    Concepts,
    EnergyGate,
    EpisodeGate,
    Framer,
    Gestures,
    ICubKinematics,
    JointSpace,
    Keywords,
    Lexicon,
    Mono,
    MotionGate,
    NotOwn,
    OverlapSynchronizer,
    PathFeatures,
    Resampler,
    Responder,
    SignalGate,
    TouchGate,
    URDFKinematics,
    VoiceFeatures,
)

marks = Input("marks", optional=True)

sounds = (
    Input("audio")
    | Mono()
    | Resampler(16_000)
    | Framer(256, hop=256)
    | Bandpass(150, 5000, bands=8)
    | EnergyGate(order=8, margin=5.5, prominence=2, memory=1.5, preroll=0.18, longest=8, overlap=1)
)
utterances = (sounds, marks) | NotOwn(name="not_own_voice") | ClickFilter() | VoiceFeatures()

palm = Either(
    (Input("joints"), Input("torso", optional=True)) | ICubKinematics(name="kinematics"),
    Input("joints") | URDFKinematics(name="urdf"),
    Input("hand"),
    Input("joints") | JointSpace(),
)
episodes = (palm, Input("episodes")) | EpisodeGate()
gate = partial(MotionGate, slowest=0.004, hangover=0.3, hesitation=1.75)


def described(shown: Stream[Movement]) -> Stream[Movement]:
    """The features of each episode, or where there are none, of these movements."""
    return (Either(episodes, shown), marks) | NotOwn(name="not_own_movement") | PathFeatures()


movements = described(palm | gate())

push = Input("touch", optional=True) | TouchGate(name="push")


def segments_of(name: str) -> Stream[Segment]:
    """The stretches of an input of any numbers in which something is there, or happens."""
    return Input(name) | SignalGate(name=f"{name}_gate")


def concepts(**modalities: Stream[Segment]) -> Stream[Concept]:
    """Bind whichever of speech, movement and touch there are, and these further segments, each under its name."""
    meaning = Feedback(Concept)
    word = ((utterances, meaning) | Keywords(), meaning) | Lexicon(name="word")
    tutors = (palm | gate(overlap=0.1), marks) | NotOwn(name="not_own_lesson")
    action = (described((tutors, meaning, palm) | Gestures()), meaning) | Lexicon(name="action")
    further = [(segments, meaning) | Lexicon(name=name) for name, segments in modalities.items()]
    tokens = (word.if_present(), action.if_present(), push, *(each.if_present(once_learned=True) for each in further))
    concept = tokens | OverlapSynchronizer(name="pairs") | Concepts(name="concept")
    meaning.connect(concept)
    return concept


words = Pipeline(utterances | Lexicon(name="word"), name="words")
actions = Pipeline(movements | Lexicon(name="action"), name="actions")
grounding = Pipeline(concepts(), name="grounding")
tutor = Pipeline(concepts() | Responder(name="reply"), name="tutor")
