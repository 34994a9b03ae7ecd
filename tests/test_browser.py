"""Neo4j Browser in headless Chromium."""

import re
import shutil
from contextlib import contextmanager
from itertools import pairwise
from urllib.parse import urlsplit

import pytest
import sempath
from samples import HOSTILE
from sempath.cypher import Kind, named_query, query_names
from sempath.graph import db
from sempath.graph.literals import literal
from sempath.workspace.group_colours import COLOURS

pytestmark = pytest.mark.slow
PAIR = ("fish oil", "Raynaud disease")


@pytest.fixture(scope="module")
def chromium():
    from playwright.sync_api import sync_playwright

    program = next(filter(None, map(shutil.which, ["chromium", "chromium-browser"])), None)
    if not program:
        pytest.skip("chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-quic"])


@contextmanager
def logged_in(chromium, login):
    """Yield the page once the guide shows. Afterwards, check that nothing left the machine."""
    requests, sockets = [], []
    with chromium.new_context(
        viewport={"width": 1400, "height": 1000}, permissions=["clipboard-read", "clipboard-write"]
    ) as context:
        context.set_default_timeout(90_000)
        context.on("request", lambda request: requests.append(request))
        page = context.new_page()
        page.on("websocket", lambda socket: sockets.append(socket.url))
        page.goto(login.browser_url)
        page.get_by_test_id("password").fill(login.password)
        page.get_by_test_id("connect").click()
        page.get_by_role("heading", name="sempath guide").wait_for()
        yield page
        # Browser asks for fonts and analytics, and the server's policy stops each unsent.
        sent = [request.url for request in requests if request.failure != "csp"] + sockets
    assert {urlsplit(url).hostname for url in sent} == {"127.0.0.1"}
    assert not any(login.password in url for url in sent)


def run_editor(page):
    page.get_by_test_id("editor-Run").click()
    return page.get_by_test_id("frame").first


def paste(page, text):
    """Run the text in an empty stream, and return its frame."""
    for command in (":clear", text):
        page.evaluate("text => navigator.clipboard.writeText(text)", command)
        page.get_by_test_id("activeEditor").get_by_role("code").click()
        page.keyboard.press("ControlOrMeta+V")
        frame = run_editor(page)
        frame.wait_for(state="detached" if command == ":clear" else "visible")
    return frame


def test_the_paths_are_drawn_under_names_and_in_group_colours(chromium, demo):
    routes = [path.ids for path in sempath.paths(demo, *PAIR)]
    concepts = [sempath.find(demo, id_)[0] for id_ in {id_ for route in routes for id_ in route}]
    hops = {frozenset(hop) for route in routes for hop in pairwise(route)}
    with logged_in(chromium, sempath.browser(demo, *PAIR, launch=False)) as page:
        assert "sempath guide" in page.get_by_test_id("frame").first.inner_text()
        frame = run_editor(page)
        frame.locator("g.node").first.wait_for()
        drawn = {
            "".join(node.text_content().split()): node.locator(".b-outline").get_attribute("fill")
            for node in frame.locator("g.node").all()
        }
        edges = frame.locator("g.relationship").count()
    assert len(drawn) == len(concepts)
    for caption, colour in drawn.items():  # Browser cuts a long word short
        [concept] = [c for c in concepts if c.name.replace(" ", "").startswith(caption.rstrip("…"))]
        assert colour == COLOURS[concept.group]
    assert edges == sum(len(sempath.relations(demo, *hop)) for hop in hops)


def test_a_caption_is_the_name_and_not_the_id(chromium, literature):
    with logged_in(chromium, sempath.browser(literature, "C9000001", launch=False)) as page:
        run_editor(page).locator("g.node", has_text="Alphazol").wait_for()


def test_a_hostile_id_survives_the_link(chromium, demo):
    text = HOSTILE + " &cmd=play #a %41 %; <b>β</b> \\u0022 $x\n😀"
    query = f"RETURN {literal(text)} AS text"
    with logged_in(chromium, db.browser(demo, query=query, launch=False)) as page:
        frame = run_editor(page)
        frame.get_by_text("Started streaming 1 record").wait_for()
        assert frame.get_by_test_id("frameCommand").text_content() == query


def test_every_question_runs_when_pasted(chromium, demo):
    finished = re.compile("Started streaming|Completed after|Displaying|Overview|ERROR")
    with logged_in(chromium, sempath.browser(demo, launch=False)) as page:
        paste(page, "RETURN $unset").get_by_text("ERROR").first.wait_for()
        for query in map(named_query, query_names()):
            if query.kind != Kind.QUESTION:
                continue
            shown = sempath.cypher(demo, query.name, show=True)[0]["query"]
            for line in re.findall("^// (:param .*)", query.text, re.MULTILINE):
                paste(page, line).get_by_text("Successfully set").wait_for()
            for text in (query.text, shown):
                frame = paste(page, text)
                frame.get_by_text(finished).first.wait_for()
                assert "ERROR" not in frame.inner_text(), query.name
