"""The guard, the served folder and bad requests, tested without a browser."""

import json
import os

import pytest
from driving import ask, request

from rulekit.web.guard import MOST_BYTES


@pytest.mark.parametrize("path", ["/", "/rules", "/static/js/main.js", "/api/notice", "/nowhere", "/?token=wrong"])
def test_nothing_is_served_without_the_token(server, path):
    assert request(server, "GET", path)[0].status == 403


def test_the_token_becomes_a_cookie_and_pages_carry_a_policy(server):
    response, _ = request(server, "GET", f"/?token={server.token}")
    assert response.status == 200
    assert "default-src 'self'" in response.headers["Content-Security-Policy"]
    cookie, *flags = response.headers["Set-Cookie"].split("; ")
    assert {"HttpOnly", "SameSite=Strict"} <= set(flags)
    assert request(server, "GET", "/judge?table=r1+r2+r3", Cookie=cookie)[0].status == 200


@pytest.mark.parametrize(
    "headers", [{"Host": "other.test"}, {"Origin": "http://other.test"}, {"Origin": "null"}, {"Origin": ""}]
)
def test_another_host_or_origin_is_refused_even_with_the_token(server, headers):
    path = f"/api/start?token={server.token}"
    assert request(server, "POST", path, "{}", Origin=server.origin)[0].status == 200
    assert request(server, "POST", path, "{}", **{"Origin": server.origin} | headers)[0].status == 403


def test_a_request_that_is_too_large_or_hides_its_size_is_refused(server):
    path = f"/api/start?token={server.token}"
    assert request(server, "POST", path, Origin=server.origin, Content_Length=str(MOST_BYTES + 1))[0].status == 413
    assert (
        request(server, "POST", path, "0\r\n\r\n", Origin=server.origin, Transfer_Encoding="chunked")[0].status == 413
    )


@pytest.mark.parametrize("body", ["", "[", "[]", "7", '{"file": null}', '{"file": "a.rules", "drafts": 3}', "[" * 9999])
def test_a_request_that_cannot_be_read_gets_a_message(server, body):
    response, text = request(server, "POST", f"/api/rules/check?token={server.token}", body, Origin=server.origin)
    assert response.status == 400
    assert json.loads(text)["error"]


def test_files_outside_the_folder_or_of_other_kinds_are_neither_read_nor_written(server):
    secret = server.folder.parent / "secret.rules"
    (server.folder / "notes.txt").write_text("the secret line")
    os.symlink(secret, server.folder / "link.rules")
    os.symlink(server.folder / "notes.txt", server.folder / "inner.rules")
    os.symlink(server.folder.parent, server.folder / "up")
    for name in (
        "../secret.rules",
        str(secret),
        "link.rules",
        "up/secret.rules",
        "inner.rules",
        "notes.txt",
        "a\0.rules",
    ):
        assert "inside the folder" in ask(server, "files/open", file=name)["error"]
        assert "inside the folder" in ask(server, "files/save", file=name, text="new", version="")["error"]
        for file in ("mine.rules", "extends mine.rules"):
            drafts = {file: f'extends "{name}"\ndefine x: 1\n'}
            (problem,) = ask(server, "rules/check", file=file, drafts=drafts)["problems"]
            assert "secret line" not in str(problem)
            assert "outside the folder" in problem["message"] or "no variant or file" in problem["message"]
    assert secret.read_text() == "the secret line\n"
    assert ask(server, "start")["files"] == []


def test_completion_does_not_read_a_parent_outside_the_folder(server):
    (server.folder.parent / "parent.rules").write_text("extends classic\ndefine zebra: 1\n")
    (server.folder / ".parent.rules").write_text("extends classic\ndefine zebra: 1\n")
    for parent, expected in (("../parent.rules", []), (".parent.rules", ["zebra"])):
        text = f'extends "{parent}"\nforbid play when ze'
        words = ask(server, "rules/complete", file="a.rules", before=text, drafts={"a.rules": text})["words"]
        assert [each["word"] for each in words] == expected


@pytest.mark.parametrize("bot", ["os:getcwd", "../mine.style", "greedy,os:getcwd"])
def test_bots_come_only_from_the_list(server, bot):
    assert "no bot" in ask(server, "runs/start", kind="simulate", variants=["classic"], bots=[bot])["error"]
    seats = [{"name": "Ada"}, {"bot": bot}]
    assert "no bot" in ask(server, "games/new", variant="classic", seats=seats)["error"]


def test_a_port_that_is_taken_and_a_file_of_another_kind_get_clear_errors(server, run):
    assert "cannot listen on port" in run(f"web --no-browser --port {server.port}").stderr
    with open("notes.txt", "w"):
        assert "is not a variant file" in run("web notes.txt").stderr
