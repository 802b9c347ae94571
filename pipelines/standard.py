"""The best pipelines that we can make."""

from wordbind import Concept, Either, Feedback, Input, Pipeline
from wordbind.operators import (
    Bandpass,
    ClickFilter,
    Concepts,
    EnergyGate,
    Framer,
    ICubKinematics,
    Lexicon,
    Mono,
    MotionGate,
    NotOwn,
    OverlapSynchronizer,
    PathFeatures,
    Resampler,
    Responder,
    VoiceFeatures,
)

marks = Input("marks", optional=True)

sounds = (
    Input("audio")
    | Mono()
    | Resampler(16_000)
    | Framer(256, hop=256)
    | Bandpass(150, 5000, bands=8)
    | EnergyGate(order=8, margin=5.5, prominence=2, memory=1.5, preroll=0.18)
)
utterances = (sounds, marks) | NotOwn(name="not_own_voice") | ClickFilter() | VoiceFeatures()

palm = Either((Input("joints"), Input("torso", optional=True)) | ICubKinematics(name="kinematics"), Input("hand"))
movements = (palm | MotionGate(slowest=0.004), marks) | NotOwn(name="not_own_movement") | PathFeatures()

meaning = Feedback(Concept)
word = (utterances, meaning) | Lexicon(name="word")
action = (movements, meaning) | Lexicon(name="action")
concept = (word, action) | OverlapSynchronizer(name="pairs") | Concepts(name="concept")
meaning.connect(concept)

words = Pipeline(utterances | Lexicon(name="word"), name="words")
actions = Pipeline(movements | Lexicon(name="action"), name="actions")
grounding = Pipeline(concept, name="grounding")
tutor = Pipeline(concept | Responder(name="reply"), name="tutor")
