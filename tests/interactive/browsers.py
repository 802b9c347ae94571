"""Headless browsers, driven by Selenium. Each browser and its driver must be on the PATH: nothing is downloaded."""

import os
import shutil

from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

QUIET = ["--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync"]


def program(*names):
    if found := next(filter(None, map(shutil.which, names)), None):
        return found
    raise FileNotFoundError(f"{names[0]} is not on the PATH")


def chromium(downloads):
    options = webdriver.ChromeOptions()
    options.binary_location = program("chromium")
    for flag in ["--headless", "--disable-gpu", *QUIET, *["--no-sandbox"] * (os.geteuid() == 0)]:
        options.add_argument(flag)
    options.add_experimental_option("prefs", {"download.default_directory": str(downloads)})
    return webdriver.Chrome(options, webdriver.ChromeService(program("chromedriver")))


def firefox(downloads):
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr", "firefox")
    options.add_argument("-headless")
    options.enable_bidi = True
    options.set_preference("browser.download.folderList", 2)
    options.set_preference("browser.download.dir", str(downloads))
    return webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver")))


def resize(browser, width, height=900):
    """Give the page this width, which may be less than any window's."""
    if browser.name == "firefox":
        browser.browsing_context.set_viewport(
            context=browser.current_window_handle, viewport={"width": width, "height": height}
        )
    else:
        metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)


class Page:
    """A report as its reader meets it. `errors` are those that its scripts have thrown since it loaded."""

    def __init__(self, browser, path, width=1280):
        self.browser = browser
        resize(browser, width)
        browser.get("about:blank")
        browser.get(path.as_uri())
        self.run("window.errors = []; addEventListener('error', (event) => errors.push(event.message))")

    def run(self, script, *arguments):
        """Run a function's body in the page's own scope, which Firefox hides from a driver's scripts."""
        function = f"(function () {{ {script} }})"
        return self.browser.execute_script("return window.eval(arguments[0])(...arguments[1])", function, [*arguments])

    def all(self, selector):
        return self.browser.find_elements(By.CSS_SELECTOR, selector)

    def one(self, selector, text=""):
        return next(each for each in self.all(selector) if text in each.get_property("textContent"))

    def text(self, selector):
        return self.one(selector).get_property("textContent")

    def click(self, selector, text=""):
        element = self.one(selector, text)
        self.run("arguments[0].scrollIntoView({block: 'center'})", element)
        element.click()
        return element

    def press(self, *keys):
        self.browser.switch_to.active_element.send_keys(*keys)

    def until(self, condition):
        return WebDriverWait(self.browser, 20, 0.02).until(lambda _: condition())

    def view(self):
        """The first and last second in the timeline."""
        times = self.text("#in-view").partition(" of ")[0].split(" to ")
        return [sum(float(part) * 60**place for place, part in enumerate(time.split(":")[::-1])) for time in times]

    @property
    def errors(self):
        return self.run("return errors")
