"""The three experiments of Niehaus's thesis. docs/equations.md lists where they depart from it."""

from wordbind import Either, Input, Pipeline
from wordbind.operators import (
    CHMM,
    MFCC,
    Bandpass,
    EnergyGate,
    Framer,
    HMMClusterer,
    ICubKinematics,
    Mono,
    MotionGate,
    OverlapSynchronizer,
    PhoneClassifier,
    Resampler,
    URDFKinematics,
)

word = (
    Input("audio")
    | Mono()
    | Resampler(22_050)
    | Framer(512)
    | Bandpass(100, 4000)
    | EnergyGate()
    | MFCC(15, filters=30)
    | PhoneClassifier(14, name="phones")
    | HMMClusterer(7, name="word")
)

palm = Either(
    (Input("joints"), Input("torso", optional=True)) | ICubKinematics(name="kinematics"),
    Input("joints") | URDFKinematics(name="urdf"),
    Input("hand"),
)
action = palm | MotionGate(rate=25, whole_pose=False) | HMMClusterer(5, step=4e-5, name="action")

concept = (word, action) | OverlapSynchronizer(name="pairs") | CHMM(name="concept")

thesis_words = Pipeline(word, name="thesis-words")
thesis_actions = Pipeline(action, name="thesis-actions")
thesis_grounding = Pipeline(concept, name="thesis-grounding")
