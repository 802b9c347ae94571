"""From sound to the features of an utterance."""
