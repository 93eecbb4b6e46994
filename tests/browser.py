"""Opening a report in headless Chromium."""

import shutil

import pytest
from playwright.sync_api import sync_playwright


def browsed(path):
    """The page's text, once it has proved to be whole, offline, narrow enough and two-toned."""
    if not (chromium := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("needs Chromium")
    assert path.stat().st_size < 5e6
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        page, asked, papers = browser.new_page(viewport={"width": 360, "height": 700}), [], set()
        page.on("request", lambda request: asked.append(request.url))
        page.goto(path.as_uri())
        assert [url for url in asked if not url.startswith("data:")] == [path.as_uri()]
        assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
        assert page.locator("script, blink").count() == 0
        page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        for scheme in ("light", "dark"):
            page.emulate_media(color_scheme=scheme)
            papers.add(page.evaluate("getComputedStyle(document.body).backgroundColor"))
        assert len(papers) == 2
        return page.inner_text("body")
