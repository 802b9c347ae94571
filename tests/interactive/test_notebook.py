"""The example notebook, in a kernel of its own."""

from pathlib import Path

import nbformat
import pytest
from browsers import Page
from nbclient import NotebookClient

NOTEBOOK = Path(__file__).parents[2] / "docs/notebook.ipynb"


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("notebook")


@pytest.fixture(scope="session")
def shown(folder):
    """What each cell of code gave, by its kind of content."""
    notebook = nbformat.read(NOTEBOOK, 4)
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": folder}}).execute()
    return [cell.outputs[-1].data for cell in notebook.cells if cell.cell_type == "code"]


def test_tables_and_figures_show(shown, folder):
    graph, _, scores, _, figure, compared, model = shown
    assert "<svg" in graph["text/html"]
    assert "recall_error" in scores["text/html"]
    assert "image/png" in figure
    assert "thesis-words" in compared["text/html"]
    assert "sweep" in model["text/html"]
    assert (folder / "concepts.pdf").read_bytes().startswith(b"%PDF")


def test_the_page_works_inside_its_frame(shown, folder, browser):
    (folder / "outer.html").write_text(f'<meta charset="utf-8">{shown[1]["text/html"]}', "utf-8")
    page = Page(browser, folder / "outer.html")
    browser.switch_to.frame(0)
    page.click("nav a", "Timeline")
    page.click("#next")
    assert "action 0" in page.text("#chosen")
