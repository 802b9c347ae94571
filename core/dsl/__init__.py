"""The language in which pipelines and operators are written."""
