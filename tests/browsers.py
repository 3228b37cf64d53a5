"""Headless Chromium and Firefox behind one small interface, for pages that are opened as files."""

import os
import shutil
import time

import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.select import Select

PROGRAMS = {
    "chromium": [("chromium", "chromium-browser"), ("chromedriver",)],
    "firefox": [("firefox-esr", "firefox"), ("geckodriver",)],
}
# Runs before the page does. The page's own policy forbids every request, so an attempt is a violation.
RECORD_FAULTS = """() => {
  window.faults = [];
  addEventListener("error", (event) => faults.push(event.error?.stack ?? event.message));
  addEventListener("unhandledrejection", (event) => faults.push(String(event.reason)));
  addEventListener("securitypolicyviolation", (event) => faults.push(event.blockedURI));
  for (const level of ["log", "warn", "error"]) console[level] = (...words) => faults.push(words.join(" "));
}"""
VISIBLE = """return [...document.querySelectorAll(arguments[0])].filter(
  (node) => node.checkVisibility() && node.textContent.includes(arguments[1]))"""
SETTLE = """const done = arguments[0];
const check = () => (document.querySelector("[aria-busy=true]") ? requestAnimationFrame(check) : done());
requestAnimationFrame(check);"""


def start(name, downloads):
    browser, driver = (next(filter(None, map(shutil.which, names)), None) for names in PROGRAMS[name])
    if not (browser and driver):
        needs = " and ".join(names[0] for names in PROGRAMS[name])
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {needs} on the PATH")
    options = webdriver.ChromeOptions() if name == "chromium" else webdriver.FirefoxOptions()
    options.binary_location, options.enable_bidi = browser, True
    options.add_argument("--headless")
    if name == "chromium":
        for flag in ("--no-sandbox", "--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND"):
            options.add_argument(flag)
        saving = {"download.default_directory": str(downloads)}
        options.add_experimental_option(
            "prefs", saving | {"profile.default_content_setting_values.automatic_downloads": 1}
        )
        started = webdriver.Chrome(options, webdriver.ChromeService(driver))
    else:
        options.set_preference("network.dns.disabled", True)
        options.set_preference("browser.download.folderList", 2)
        options.set_preference("browser.download.dir", str(downloads))
        options.set_preference("browser.download.alwaysOpenPanel", False)
        options.set_preference("browser.download.viewableInternally.enabledTypes", "")
        started = webdriver.Firefox(options, webdriver.FirefoxService(driver))
    started.script.pin(RECORD_FAULTS)
    return Page(started, downloads)


class Page:
    """Selectors match only what is visible. Every action waits until the page has drawn its answer."""

    def __init__(self, driver, downloads):
        self.driver, self.downloads, self.faults = driver, downloads, []

    def open(self, path, address="", width=1366):
        self.leave()
        size = {"width": width, "height": 760}
        self.driver.browsing_context.set_viewport(context=self.driver.current_window_handle, viewport=size)
        self.driver.get(path.as_uri() + address)
        return self.settle()

    def leave(self):
        self.faults += self.run("return window.faults ?? []")
        self.driver.get("about:blank")

    def settle(self):
        self.driver.execute_async_script(SETTLE)
        return self

    def run(self, script, *arguments):
        return self.driver.execute_script(script, *arguments)

    def all(self, selector, having=""):
        return self.run(VISIBLE, selector, having)

    def one(self, selector, having=""):
        found = self.all(selector, having)
        assert found, f"nothing visible matches {selector} {having}"
        return found[0]

    def texts(self, selector):
        return self.run(VISIBLE + ".map((node) => node.innerText ?? node.textContent)", selector, "")

    def text(self, selector):
        return self.texts(selector)[0]

    def value(self, selector):
        return self.one(selector).get_property("value")

    def reach(self, selector, having=""):
        """Scroll to it, clear of the bars that stick to the top."""
        node = self.one(selector, having)
        self.run("arguments[0].scrollIntoView({ block: 'center' })", node)
        return node

    def click(self, selector, having=""):
        ActionChains(self.driver, duration=0).click(self.reach(selector, having)).perform()
        self.settle()

    def press(self, selector, keys):
        self.one(selector).send_keys(keys)
        self.settle()

    def type(self, selector, text):
        node = self.reach(selector)
        self.run("arguments[0].focus(); arguments[0].select()", node)
        node.send_keys(text + Keys.ENTER)
        self.settle()

    def choose(self, selector, label):
        Select(self.reach(selector)).select_by_visible_text(label)
        self.settle()

    def in_sight(self, selector):
        """Whether its middle is on the screen, with nothing else over it."""
        script = """const box = arguments[0].getBoundingClientRect();
          const top = document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
          return arguments[0].contains(top)"""
        return self.run(script, self.one(selector))

    def save(self, selector, having=""):
        """Click, and return the file that the browser then saves."""
        for earlier in self.downloads.iterdir():
            earlier.unlink()
        self.click(selector, having)

        def finished():
            files = list(self.downloads.iterdir())
            return len(files) == 1 and files[0].suffix in (".svg", ".png", ".tsv") and files[0].stat().st_size

        until(finished)
        return next(self.downloads.iterdir())


def until(condition, seconds=30):
    end = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < end, "it never happened"
        time.sleep(0.05)
