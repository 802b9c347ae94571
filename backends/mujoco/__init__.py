"""A simulated arm, on MuJoCo, which the extra `sim` installs."""
