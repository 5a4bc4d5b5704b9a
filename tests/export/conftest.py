import shutil
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from polite_tui.build.steps import Steps
from tests.export.planted import HEADER, TEAMS
from tests.support import write_csv

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")


@pytest.fixture
def page_of(run, options, monkeypatch):
    """Write the page of a built corpus."""
    monkeypatch.setattr(Steps, "has_build", True)

    def write(*arguments, rows=TEAMS, header=HEADER):
        write_csv("rows.csv", rows, header)
        return run("report", "-c", "rows.csv", *options[2:], *arguments)

    return write


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def browse(browser):
    """Open a page from a file. The test fails if it logs anything or asks for any other address."""
    problems, pages = [], []

    def visit(html, **context):
        Path("study.html").write_text(html, encoding="utf-8")
        address, page = Path("study.html").resolve().as_uri(), browser.new_page(**context)
        page.on("console", lambda message: problems.append(message.text))
        page.on("pageerror", problems.append)
        page.on("dialog", problems.append)
        page.on("request", lambda request: request.url.startswith(address) or problems.append(request.url))
        page.goto(address)
        pages.append(page)
        return page

    yield visit
    for page in pages:
        page.close()
    assert not problems
