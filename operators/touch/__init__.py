"""From sensor readings to pushes."""
