import browsers
import pytest


@pytest.fixture(scope="session")
def downloads(tmp_path_factory):
    return tmp_path_factory.mktemp("downloads")


@pytest.fixture(scope="session", params=["chromium", "firefox"])
def browser(request, downloads):
    with getattr(browsers, request.param)(downloads) as driver:
        yield driver
