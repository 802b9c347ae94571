"""Joining streams: pairs, concepts and replies."""
