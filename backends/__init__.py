"""Connections to other libraries' devices."""
