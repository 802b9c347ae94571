"""Running a pipeline: sources, wiring, sinks and results."""
