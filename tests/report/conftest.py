"""A page in each browser."""

import browsers
import pytest


@pytest.fixture(scope="session", params=browsers.PROGRAMS)
def started(request, tmp_path_factory):
    page = browsers.start(request.param, tmp_path_factory.mktemp("downloads"))
    yield page
    page.driver.quit()


@pytest.fixture
def page(started):
    """In each browser in turn. Any error, console message or request fails the test."""
    started.faults.clear()
    yield started
    started.leave()
    assert started.faults == []
