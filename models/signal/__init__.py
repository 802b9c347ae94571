"""Filters, buffers and triggers for any signal."""
