"""What was learned: the model, its file, and whether it fits a pipeline."""
