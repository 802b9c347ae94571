"""Concepts that grow. docs/learning.md explains how."""

from wordbind.models.concepts.concepts import Concepts

__all__ = ["Concepts"]
