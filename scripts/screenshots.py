"""Renews the pictures of the page, from `sayso demo batch`: python -m scripts.screenshots"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

from sayso.demo import batch
from sayso.demo.stage import staged

IMAGES = Path(__file__).parents[1] / "docs" / "images"
LAPTOP, PHONE = {"width": 1280, "height": 765}, {"width": 390, "height": 780}


def photograph(address: str) -> None:
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        for name, path, size in (
            ("runs", "/", LAPTOP),
            ("phone", "/", PHONE),
            ("run", "/runs/median", LAPTOP | {"height": 1115}),
        ):
            page.set_viewport_size(size)
            page.goto(address.replace("/?", f"{path}?"))
            page.screenshot(path=IMAGES / f"{name}.png")


if __name__ == "__main__":
    with staged(lambda _: None) as stage:
        batch.play(stage)
        stage.keep = False
        command = [sys.executable, "-m", "sayso", "ui"]
        with subprocess.Popen(command, cwd=stage.root, stdout=subprocess.PIPE) as server:
            try:
                photograph(os.fsdecode(server.stdout.readline()).strip())
            finally:
                server.terminate()
