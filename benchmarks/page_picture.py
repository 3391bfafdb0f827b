"""Renew docs/page.png: the page, with the built-in models, catching a headline's wrong claim.

    python benchmarks/page_picture.py [--headline TEXT] [-o FILE]

It needs the dev extra, and Chromium on the PATH. It saves nothing unless a claim is flagged.
"""

import argparse
import shutil
from pathlib import Path

from playwright.sync_api import expect, sync_playwright
from timing.served import serving

ARTICLE = """\
Passenger numbers on the Port Ansel ferry fell 12% last year, the harbor authority said on Tuesday, as a new \
road bridge drew commuters away.

The ferry carried 440,000 people, down from 500,000 the year before. It lost $1.8 million, and the authority \
has cut the winter timetable from nine crossings a day to six.

Freight was the one bright spot. The number of trucks rose 4%, helped by a weight limit on the bridge.

"We will not let the islands be cut off," the authority's chair said. A decision on fares is due in May."""
HEADLINE = "Ferry Passengers Rise 12% as Line Loses $1.8M"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--headline", default=HEADLINE)
    parser.add_argument("-o", "--output", default=Path(__file__).parents[1] / "docs" / "page.png")
    asked = parser.parse_args()
    chromium = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))))
    with serving(Path(__file__).parents[1]) as port, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        page = browser.new_page(viewport={"width": 1240, "height": 680})
        page.set_default_timeout(180_000)
        page.goto(f"http://127.0.0.1:{port}")
        page.fill("#news", ARTICLE)
        page.fill("#headline", asked.headline)
        page.wait_for_selector(".claim")
        expect(page.locator("#status")).to_contain_text("to look at")
        page.mouse.move(0, 0)
        page.set_viewport_size({"width": 1240, "height": page.evaluate("document.body.scrollHeight")})
        page.screenshot(path=asked.output)
        print(page.inner_text("#claims"))


if __name__ == "__main__":
    main()
