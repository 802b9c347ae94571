"""The geometry of arms."""
