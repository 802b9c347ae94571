"""What flows along a stream, and what is known about it."""
