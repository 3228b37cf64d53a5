"""A headless Chromium with the network off, in which any console message or request fails the test."""

import os
import shutil

import browsers
import pytest
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=chromium, args=["--host-resolver-rules=MAP * ~NOTFOUND"]
        )


@pytest.fixture
def open_report(browser):
    context, faults = browser.new_context(offline=True), []

    def open_report(path, width=1366):
        page = context.new_page()
        page.set_viewport_size({"width": width, "height": 800})
        page.on("console", lambda message: faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on(
            "request",
            lambda sent: sent.url == path.as_uri() or sent.url.startswith("data:") or faults.append(sent.url),
        )
        page.goto(path.as_uri())
        return page

    yield open_report
    context.close()
    assert faults == []


@pytest.fixture(scope="module", params=browsers.PROGRAMS)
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
