"""The report, used with a mouse and a keyboard."""

import os
import subprocess
import sys
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest
import synthetic
from browsers import Page, resize
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.select import Select

from wordbind.analysis import Repair
from wordbind.cli import main
from wordbind.sinks import record
from wordbind.sources import Arrays

NAME = """-it's "$(touch ran)" `touch ran`; <img src=x onerror=document.title=1> 水 \\ !!"""
LABEL = "<b>" + "a very long label " * 8
KINDS = [0, 1, 2, 3] * 5
SLIP = 17  # the lesson in which the tutor says word 0 for movement 1


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    """Twenty lessons in 82 s, with a hand that also turns and closes."""
    folder, starts = tmp_path_factory.mktemp("a folder's name"), 1.5 + 4 * np.arange(len(KINDS))
    said = [0 if n == SLIP else kind for n, kind in enumerate(KINDS)]
    times, hand = synthetic.path(zip(starts, KINDS, strict=True), 82)
    hand += (hand - synthetic.REST)[:, ::-1] * 0.15 * np.sin(2 * times)[:, None]  # so that no two takes are copies
    away = np.linalg.norm(hand - synthetic.REST, axis=1)
    pose = np.column_stack([hand, 0 * away, 0 * away, np.sin(2 * away), np.cos(2 * away), 4 * away])
    source = Arrays(
        audio=(synthetic.sound(zip(starts + 0.5, said, strict=True), 82), synthetic.RATE), hand=(times, pose)
    )
    rows = [
        {"start": start, "end": start + 1.5, "label": [LABEL, "b", "c", "d"][kind], "stream": "word"}
        for start, kind in zip(starts, KINDS, strict=True)
    ]
    source.labels = lambda: pa.Table.from_pylist(rows)
    with pytest.raises(SystemExit, check=lambda stop: not stop.code):
        main(["report", "grounding", str(record(source, folder / "monday").path), "--out", str(folder / "page.html")])
    return folder / "page.html"


@pytest.fixture
def page(browser, path):
    opened = Page(browser, path)
    yield opened
    assert opened.errors == []


def test_it_leads_with_the_concepts_and_needs_no_other_file(page):
    cards = page.all("main > :first-child article")
    colours = [
        {
            each.value_of_css_property("stroke")
            for each in card.find_elements("css selector", ".outline:not(.rest), .stroke")
        }
        for card in cards
    ]
    assert [len(each) for each in colours] == [1] * 4
    assert len(set.union(*colours)) == 4
    assert len(page.all("article .arrow[stroke='#d63c4f']")) == 16  # the hand's own axes
    assert "gripper" in page.text("article .picture")
    assert page.run("return performance.getEntriesByType('resource').length") == 0
    assert all(
        image.get_property("naturalWidth") and len(image.get_attribute("alt").split()) > 5 for image in page.all("img")
    )
    assert page.all("main b") == []
    page.click("nav a", "Pipeline")
    assert page.run("return byId('pipeline').getBoundingClientRect().top") < 900


def test_a_word_plays_by_mouse_and_by_keyboard(page):
    button = page.one("article .take")
    assert button.text.endswith("%")
    resting = button.value_of_css_property("background-color")
    page.run("player.audio.loop = true")  # or it might end between two looks
    button.click()
    page.until(lambda: page.run("return player.audio.currentTime") > 0.1)
    assert button.value_of_css_property("background-color") != resting
    page.press(Keys.TAB)
    page.press(Keys.ENTER)
    assert [each.get_attribute("aria-pressed") for each in page.all("article .take")[:2]] == ["false", "true"]
    page.run("player.audio.loop = false")
    page.until(lambda: page.run("return player.audio.ended") and not page.all("[aria-pressed=true]"))


def test_the_matrix_leads_to_the_mistake_and_on_to_its_entry(page):
    assert "labelled “b”" in page.one(".review[data-stream=word] li", "1:09").text
    page.run("document.querySelector('.matrix').open = true")
    page.click(".matrix .wrong[data-title^='“b”']")
    first, last = page.view()
    assert first < 2 + 4 * SLIP < last
    assert page.run("return byId('lanes').getBoundingClientRect().bottom") < 900
    assert f"which is “{LABEL}”" in page.text("#chosen")
    page.press(Keys.ENTER)
    page.until(lambda: page.run("return player.audio.currentTime") > 0)
    page.click("#chosen [data-open]")
    assert page.text("#dialog-title").startswith("word")
    assert f"take {SLIP}" in page.text("#current")


def test_the_timeline_keeps_its_place(page, browser):
    page.one("#time").send_keys("0:50", Keys.ENTER)
    page.click("#closer")
    before = page.view()
    assert np.mean(before) == pytest.approx(50, abs=0.1)
    assert "0:50" in page.text("#ruler")
    for button in ["farther"] * 2 + ["closer"] * 2:
        page.click(f"#{button}")
    assert page.view() == pytest.approx(before, abs=0.3)
    resize(browser, 700)
    page.until(lambda: page.one("#lanes").get_property("width") < 700)
    assert page.view() == pytest.approx(before, abs=0.3)

    span, lanes = before[1] - before[0], page.one("#lanes")
    lanes.send_keys(Keys.ARROW_RIGHT)
    assert np.mean(page.view()) == pytest.approx(50 + span / 10, abs=0.2)
    ActionChains(browser).drag_and_drop_by_offset(lanes, lanes.size["width"] // 10, 0).perform()
    assert np.mean(page.view()) == pytest.approx(50, abs=0.2)
    down = page.run("return lanes.find((lane) => lane.name === 'word').top") + 10 - lanes.size["height"] // 2
    ActionChains(browser).move_to_element_with_offset(lanes, 5, down).click().perform()
    assert "take 12" in page.text("#chosen")
    lanes.send_keys("n")
    assert "action" in page.text("#chosen")

    page.one("#time").clear()
    page.one("#time").send_keys("9:00", Keys.ENTER)
    assert "to 1:22" in page.one("#time").get_property("validationMessage")


def test_a_movement_is_enlarged_turned_played_and_compared(page, browser):
    def drawn():
        return page.one("#space .stroke").get_attribute("d")

    page.click(".picture")
    assert page.one("#space").size["width"] > 450
    views = [drawn()]
    page.one("#space").send_keys(Keys.ARROW_LEFT)
    views.append(drawn())
    ActionChains(browser).drag_and_drop_by_offset(page.one("#space"), 40, 40).perform()
    assert len({*views, drawn()}) == 3
    page.click("#animate")
    page.until(lambda: page.one("#progress").get_property("value") == "1")
    end = page.one("#hand").get_attribute("transform")
    page.one("#progress").send_keys(Keys.PAGE_DOWN * 5)
    assert page.one("#hand").get_attribute("transform") != end
    Select(page.one("#compared")).select_by_index(1)
    assert [len(page.all(f"#space .stroke{kind}")) for kind in ("", ".compared")] == [10, 5]
    page.press(Keys.ESCAPE)
    page.until(lambda: not page.one("#dialog").is_displayed())


def test_the_commands_make_the_repairs_that_were_asked_for(page, path, downloads, request):
    def ask(entry, verb, *, text=None, choice=None, takes=slice(0)):
        page.click("article [data-open]", entry)
        if text is not None:
            page.one(f"#{verb} input").send_keys(text)
        if choice:
            page.one(f"#{verb} option", choice).click()
        for label in page.all("#entry-takes label")[takes]:
            label.click()
        page.click(f"#{verb} button")
        outcome = page.text("#outcome")
        page.click("#close")
        return outcome

    titles = [each.text.split() for each in page.all("h4 button")]
    w, a = ([symbol for step, symbol in titles if step == stream] for stream in ("word", "action"))  # in pairs
    ask(f"word {w[0]}", "name", text=NAME)
    assert "has that name already" in ask(f"word {w[2]}", "name", text=NAME)
    assert "must keep a take" in ask(f"action {a[3]}", "drop", takes=slice(None))
    ask(f"word {w[0]}", "split", takes=slice(1, 2))
    ask(f"action {a[3]}", "drop", takes=slice(1))
    ask(f"word {w[2]}", "merge", choice=f"word {w[3]}")
    ask(f"action {a[2]}", "unlink", choice=f"word {w[2]}")  # which the merge would have taken away
    ask(f"action {a[1]}", "forget")
    ask(f"action {a[0]}", "forget")
    page.click("#repairs .undo")
    assert NAME in page.text(".planned")
    assert page.browser.title == "grounding on monday"
    assert page.click("#copy").text == "Copied"
    page.click("#download")
    script = downloads / "repairs.txt"
    page.until(lambda: script.exists() and script.read_text().endswith(page.text("#commands") + "\n"))

    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    for earlier in path.parent.glob("page.model*"):  # from the other browser
        earlier.unlink()
    request.addfinalizer(partial(path.write_bytes, path.read_bytes()))  # the first command makes the page again
    subprocess.run(["sh", script.rename(downloads / "done.txt")], cwd=downloads, env=environment, check=True)
    expected = Repair(path.with_suffix(".model.1"))  # as the run left it
    expected.unlink("action", a[2], "word", w[2]).name("word", w[0], NAME)
    expected.split("word", w[0], expected.takes("word", w[0])[1]).drop(
        "action", a[3], expected.takes("action", a[3])[0]
    )
    expected.merge("word", w[2], w[3]).forget("action", a[1])
    mended = Repair(path.with_suffix(".model"))
    assert str(mended.model) == str(expected.model)
    assert mended.takes("action", a[3]) == expected.takes("action", a[3])
    assert not (downloads / "ran").exists()


def test_a_phone_never_scrolls_sideways(browser, path):
    page = Page(browser, path, width=390)
    page.run("document.querySelectorAll('details').forEach((each) => (each.open = true))")
    page.click(".picture")
    page.one("#name input").send_keys("long" * 50, Keys.ENTER)
    for box in ("document.documentElement", "byId('dialog')"):
        assert page.run(f"return {box}.scrollWidth <= {box}.clientWidth && innerWidth") == 390
