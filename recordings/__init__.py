"""The bundled demo sessions, which are synthetic."""

from pathlib import Path

DEMO = Path(__file__).with_name("demo")
SENTENCES = Path(__file__).with_name("sentences")
