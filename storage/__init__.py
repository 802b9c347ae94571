"""The recording format and its journal, which sources and sinks share."""
