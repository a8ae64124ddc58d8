import shutil
from pathlib import Path

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

import sayso
from sayso.model.verdict import Finding
from sayso.runs.store import Store
from sayso.web import evidence, overview
from tests.support.project import report
from tests.support.tools import need

MARKUP = '<img src=x onerror="document.title=`forged`"><script>document.title=`forged`</script>'
GREET = "Verify: grep -q hello hello.txt"
ASKS = "## NOTES\nWhich greeting?\n\nSTATUS: NEEDS_FOLLOW_UP"
DELIVERS = (
    "## MUST DO\n```diff\n--- a/hello.txt\n+++ b/hello.txt\n@@ -1 +1 @@\n-bye\n+hello\n```\nSTATUS: DONE"
)

expect.set_options(timeout=60_000)


@pytest.fixture
def address(project):
    project.commit({"hello.txt": "bye\n"})
    with project.spawn("ui", "--port", "0") as server:
        yield server.stdout.readline().strip()
        server.terminate()


@pytest.fixture
def page():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=need("chromium"))
        yield browser.new_page()
        browser.close()


def test_nothing_is_served_without_the_token_or_to_another_site(project, address):
    root = address.partition("?")[0]
    with httpx.Client(trust_env=False, follow_redirects=True) as client:
        assert [
            client.get(root + path).status_code for path in ("", "static/style.css", "events", "?token=é")
        ] == [403] * 4
        assert client.get(address, headers={"Host": "elsewhere.invalid"}).status_code == 403
        opened = client.get(address)
        assert (opened.status_code, str(opened.url)) == (200, root)
        assert (
            client.post(f"{root}runs/last/undo", headers={"Origin": "http://127.0.0.1:1"}).status_code == 403
        )
        assert client.get(f"{root}runs/nothing").status_code == 404
    assert "cannot serve on port" in project.sayso("ui", "--port", httpx.URL(address).port).stderr


def test_a_question_appears_live_is_answered_by_keyboard_and_its_change_is_undone(project, address, page):
    page.goto(address)
    project.agent(ASKS, DELIVERS)
    waiting = sayso.delegate(GREET)
    page.get_by_label("Your answer").focus()
    page.keyboard.type("Plain ")
    project.agent(report("nothing.txt"), name="liar")
    sayso.run(message="Lie", harness="liar")
    expect(page.locator(".run .badge").first).to_have_text("refuted")
    page.keyboard.type("hello.")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("h1 .badge")).to_have_text("proven")
    assert "Plain hello." in project.prompts()[1] and waiting.id in page.url
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("h1")).to_contain_text("undo")
    assert project.read("hello.txt") == "bye\n"
    page.goto(address)
    page.get_by_role("link", name="refuted").click()
    expect(page.locator(".run a")).to_have_text(["Lie"])


def test_agent_text_stays_text_on_a_phone_and_runs_are_landed_and_cancelled(project, address, page):
    (project.folder / "content").write_text(f"hello {MARKUP * 5}\n")
    script = f"cat {project.folder}/content | tee hello.txt >&2"
    project.agent((script, report("hello.txt", summary=MARKUP, risks=[MARKUP])), ("sleep 300", ""))
    record = sayso.run(message=f"{MARKUP}\n{GREET}", worktree=True)
    page.set_viewport_size({"width": 360, "height": 740})
    alone = project.folder / "run.html"
    assert project.sayso("show", "last", "--html", alone).returncode == 0
    for url in (alone.as_uri(), address, address.replace("/?", f"/runs/{record.id}?")):
        page.goto(url)
        expect(page.get_by_text("<img src=x").first).to_be_visible()
        assert page.locator("main img, main script").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert not any(word in alone.read_text() for word in ("/static/", "<form", "<script"))
    page.get_by_role("button", name="Land").click()
    expect(page.get_by_text("landed as")).to_be_visible()
    assert project.read("hello.txt").startswith("hello")

    running = sayso.run(message="Hang", background=True)
    page.goto(address.replace("/?", f"/runs/{running.id}?"))
    page.get_by_role("button", name="Cancel").click()
    expect(page.locator("h1 .badge")).to_have_text("cancelled")


def test_a_finding_stands_at_its_line_and_a_long_diff_is_cut():
    patch = b"diff --git a/a b.py b/a b.py\n--- a/a b.py\t\n+++ b/a b.py\t\n"
    patch += b"@@ -7,2 +7,2 @@\n same\n--- old\n+++ new\n"
    here, elsewhere = (
        Finding(code="x", level="note", message="m", path="a b.py", line=line) for line in (8, 90)
    )
    (file,) = evidence.annotate(patch, [here, elsewhere]).files
    assert [(line.old, line.new, line.findings) for line in file.lines[1:]] == [
        (7, 7, []),
        (8, None, []),
        (None, 8, [here]),
    ]
    assert (file.path, file.findings) == ("a b.py", [elsewhere])
    assert evidence.annotate(patch + b"+x\n" * evidence.DIFF_LINES, []).left_out == 7


def test_the_counts_follow_runs_as_they_come_and_go(project):
    project.agent(report("nothing.txt"))
    index = overview.Index(Store(project.repo))
    first, _ = (sayso.run(message="Lie") for _ in range(2))
    assert index.overview(None, None, 1).counts == [("refuted", 2)]
    shutil.rmtree(Path(first.dir))
    assert index.overview("refuted", None, 1).counts == [("refuted", 1)]
