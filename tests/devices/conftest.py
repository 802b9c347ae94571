import tempfile
from contextlib import closing
from pathlib import Path

import pytest
import rig

collect_ignore = ["ros_robot.py"]  # a program, which doctest would start


@pytest.fixture(scope="session", autouse=True)
def private_servers():
    if reason := rig.unavailable():
        rig.skip(reason)
    with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        for name, value in rig.environment(Path(folder)).items():
            patch.setenv(name, value)
        yield


@pytest.fixture
def pulse():
    with closing(rig.sound_server().start()) as server:
        yield server


@pytest.fixture(scope="session")
def name_server(private_servers):
    """Shared, since it takes seconds to start."""
    with closing(rig.name_server().start()) as server:
        yield server


@pytest.fixture
def names(name_server):
    return name_server.start()


@pytest.fixture
def arm(names):
    with closing(rig.fake_arm().start()) as server:
        yield server


@pytest.fixture
def start(tmp_path):
    """Start the command line in `tmp_path`."""
    sessions = []

    def launch(*arguments, **options):
        sessions.append(rig.Session(tmp_path, *arguments, **options))
        return sessions[-1]

    yield launch
    for session in sessions:
        session.process.kill()
        session.process.wait()
