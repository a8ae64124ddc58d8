from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.tools import need

expect.set_options(timeout=120_000)


class Server:
    """`sayso ui`, started when it is first needed, so that it has the test's environment."""

    def __init__(self, project):
        self.project, self.held, self.printed = project, ExitStack(), None

    def address(self, run=None):
        if not self.printed:
            process = self.held.enter_context(self.project.spawn("ui"))
            self.held.callback(process.terminate)
            self.printed = process.stdout.readline().strip()
            assert self.printed, process.stderr.read()
        return self.printed.replace("/?", f"/runs/{run.id}?") if run else self.printed

    def stop(self):
        self.held.close()
        self.printed = None


@pytest.fixture
def server(project):
    project.commit({"hello.txt": "bye\n"})
    made = Server(project)
    yield made
    made.stop()


@pytest.fixture(scope="module")  # no longer, since Playwright keeps an event loop running
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=need("chromium"))


@pytest.fixture
def page(browser):
    """A laptop's tab. `posts` holds what it has sent, and a fault in a script fails the test."""
    with browser.new_context(viewport={"width": 1280, "height": 800}) as context:
        context.set_default_timeout(120_000)
        tab, faults = context.new_page(), []
        tab.posts = []
        tab.on("request", lambda request: request.method == "POST" and tab.posts.append(request.url))
        tab.on("pageerror", lambda error: faults.append(error))
        yield tab
    assert faults == []
