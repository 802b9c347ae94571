"""A lexicon that needs no threshold and no number of entries. docs/learning.md explains how it works."""

from wordbind.models.lexicon.entry import Answer, Change, Entry, Excerpts, Take
from wordbind.models.lexicon.lexicon import Lexicon

__all__ = ["Answer", "Change", "Entry", "Excerpts", "Lexicon", "Take"]
