"""Spoken commands, taught by touch."""

from wordbind import Input, Pipeline
from wordbind.operators import OverlapSynchronizer, TouchGate, Vocabulary
from wordbind.pipelines.standard import utterances

push = Input("touch", optional=True) | TouchGate(name="push")
command = (utterances, push) | OverlapSynchronizer(name="pairs") | Vocabulary(name="command")

commands = Pipeline(command, name="commands")
