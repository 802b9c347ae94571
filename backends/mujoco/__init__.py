"""A simulated arm, on MuJoCo."""
