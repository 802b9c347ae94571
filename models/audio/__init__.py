"""The maths of sound."""
