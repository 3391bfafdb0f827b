"""The page, in headless Chromium."""

import json
import re
import shutil
import time

from timing.inputs import JOBS, asked


def timed(port, rows, sheet):
    """Each job's seconds for each of the `rows`, and the rows a second at which the `sheet` is checked."""
    from playwright.sync_api import expect, sync_playwright

    chromium = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    with sync_playwright() as playwright:
        page, times = (
            playwright.chromium.launch(executable_path=chromium).new_page(),
            {job: [] for job in JOBS},
        )
        page.set_default_timeout(0)
        page.goto(f"http://127.0.0.1:{port}")
        for row in rows:
            page.locator("#headline").fill("")
            page.locator("#news").fill(row["news"])
            for job, fields in JOBS.items():
                begun = time.perf_counter()
                with page.expect_response(f"**/api/{job}"):
                    if job == "write":
                        page.get_by_role("button", name="Suggest", exact=True).click()
                    else:
                        page.locator("#headline").fill(row[fields[1]])
                page.evaluate("new Promise(requestAnimationFrame)")
                times[job].append(time.perf_counter() - begun)
        page.get_by_role("link", name="Spreadsheet").click()
        lines = "".join(json.dumps(asked("check", row)) + "\n" for row in sheet)
        begun = time.perf_counter()
        page.locator("#sheet-file").set_input_files(
            {"name": "rows.jsonl", "mimeType": "text/plain", "buffer": lines.encode()}
        )
        expect(page.locator("#sheet-status")).to_have_text(
            re.compile(r"^[\d,]+ headlines\."), timeout=3_600_000
        )
        return times, len(sheet) / (time.perf_counter() - begun)
