"""Spoken commands, taught by touch."""

from wordbind import Pipeline
from wordbind.operators import OverlapSynchronizer, Vocabulary
from wordbind.pipelines.standard import push, utterances

command = (utterances, push) | OverlapSynchronizer(name="pairs") | Vocabulary(name="command")

commands = Pipeline(command, name="commands")
