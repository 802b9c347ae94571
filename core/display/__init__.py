"""Text and HTML for a person."""
