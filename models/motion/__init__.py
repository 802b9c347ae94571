"""The maths of a hand's path."""
