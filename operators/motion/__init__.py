"""From joints to the features of a movement."""
