"""Draw the first screen of the guide's report, as docs/images/report.png.

It needs Playwright and Chromium. Further arguments go to `splendor report`.
"""

import shutil
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from splendor.cli import main

DOCS = Path(__file__).parents[1] / "docs"

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        report = Path(folder) / "report.html"
        cards = ["--add-cards", str(DOCS / "expansion.csv"), "--players", "2"]
        if status := main(["report", *cards, "--seed", "1", "--out", str(report), *sys.argv[1:]]):
            sys.exit(status)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1080, "height": 1270})
        page.goto(report.as_uri())
        page.screenshot(path=DOCS / "images" / "report.png")
