"""Spoken commands, taught by touch."""

from wordbind import Command, Feedback, Pipeline
from wordbind.operators import Keywords, OverlapSynchronizer, Vocabulary
from wordbind.pipelines.standard import push, utterances

taught = Feedback(Command)
command = ((utterances, taught) | Keywords(), push) | OverlapSynchronizer(name="pairs") | Vocabulary(name="command")
taught.connect(command)

commands = Pipeline(command, name="commands")
