"""Devices as a source: everything that depends on the wall clock."""
