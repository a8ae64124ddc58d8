"""A small GitHub on loopback, with what `emulate` lacks: ETags, GraphQL, rate limits and faults.

A token is `token-of-LOGIN`. Its clock moves a second with each change, so that no test has to wait.
"""

import hashlib
import json
import re
import threading
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from typing import NamedTuple
from urllib.parse import parse_qsl, urlencode, urlsplit

NAME = "acme/calc"
OPERATOR, MAINTAINER, OUTSIDER = "operator", "maintainer", "outsider"
TOKEN = f"token-of-{OPERATOR}"


class Call(NamedTuple):
    method: str
    path: str
    status: int


class Fault(NamedTuple):
    """Meets the next request that matches. Without a status, the connection is dropped."""

    request: str  # a pattern for "METHOD /path"
    status: int | None = None
    headers: dict | None = None
    lands: bool = False  # the request takes effect all the same


class GitHubServer(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.permissions = {OPERATOR: "admin", MAINTAINER: "write", "triager": "read"}
        self.issues, self.events = {}, []
        self.comments, self.reviews, self.lines = [], [], []
        self.calls, self.faults = [], []
        self.clone_url = ""
        self.lock = threading.RLock()
        self._ids, self._seconds = count(101), count()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def dump(self):
        clocks = {"ids": next(self._ids), "seconds": next(self._seconds)}
        return {"issues": [*self.issues.values()], "events": self.events, "comments": self.comments, **clocks}

    def load(self, dump):
        self.issues = {issue["number"]: issue for issue in dump["issues"]}
        self.events, self.comments = dump["events"], dump["comments"]
        self._ids, self._seconds = count(dump["ids"]), count(dump["seconds"])

    def _touch(self, number):
        now = datetime(2027, 1, 1, tzinfo=UTC) + timedelta(seconds=next(self._seconds))
        self.issues[number]["updated_at"] = stamp = now.strftime("%Y-%m-%dT%H:%M:%SZ")
        return stamp

    def open_issue(self, title="Fix add", body="add() subtracts.", labels=("sayso",), by=MAINTAINER, **more):
        with self.lock:
            number = len(self.issues) + 1
            fields = {"number": number, "title": title, "body": body, "state": "open", "labels": []}
            self.issues[number] = fields | {"html_url": f"{self.url}/{NAME}/issues/{number}"} | more
            self._touch(number)
            for label in labels:
                self.label(number, label, by)
            return number

    def change(self, number, **fields):
        with self.lock:
            self.issues[number] |= fields
            self._touch(number)

    def label(self, number, name, by=MAINTAINER):
        with self.lock:
            self.issues[number]["labels"].append({"name": name})
            event = {"id": next(self._ids), "event": "labeled", "label": {"name": name}, "on": number}
            self.events.append(event | {"actor": {"login": by}, "created_at": self._touch(number)})

    def say(self, number, body, by=MAINTAINER, into=None, **more):
        with self.lock:
            stamp, id_ = self._touch(number), next(self._ids)
            comment = {"id": id_, "node_id": str(id_), "on": number, "body": body, "user": {"login": by}}
            comment |= {"created_at": stamp, "updated_at": stamp, "html_url": f"{self.url}/c/{id_}", **more}
            (self.comments if into is None else into).append(comment)
            return comment

    def edit(self, comment, body, at_once=False):
        with self.lock:
            stamp = self._touch(comment["on"])
            comment |= {"body": body, "edited": stamp} | ({} if at_once else {"updated_at": stamp})

    def ours(self, number=None):
        """The comments that sayso posted."""
        marked = [each for each in self.comments if each["body"].startswith("<!-- sayso:")]
        return [each for each in marked if each["user"]["login"] == OPERATOR and number in (None, each["on"])]

    @property
    def pulls(self):
        return [each for each in self.issues.values() if "pull_request" in each]

    def answer(self, method, path, query, body, login):
        """The JSON for a request; a LookupError is a 404."""
        if path == "/user":
            return {"login": login}
        if path == "/graphql":
            found = [each for each in self.comments if each["node_id"] == body["variables"].get("id")]
            return {"data": {"node": {"lastEditedAt": found[0].get("edited")} if found else None}}
        match method, *[int(part) if part.isdigit() else part for part in path.split("/")[4:]]:
            case ("GET",):
                return {"default_branch": "main", "clone_url": self.clone_url}
            case "GET", "collaborators", user, "permission":
                return {"permission": self.permissions[user]}
            case "GET", "issues":
                wanted = [each for each in self.issues.values() if query["state"] in ("all", each["state"])]
                return [each for each in wanted if "labels" not in query or _has(each, query["labels"])]
            case "GET", "issues" | "pulls" as kind, "comments":
                return list(self.comments if kind == "issues" else self.lines)
            case "GET", "issues" | "pulls", number:
                return self.issues[number]
            case "GET", kind, number, what:
                lists = {"issues/comments": self.comments, "issues/events": self.events}
                lists |= {"pulls/comments": self.lines, "pulls/reviews": self.reviews}
                return [each for each in lists[f"{kind}/{what}"] if each["on"] == number]
            case "GET", "pulls":
                return [each for each in self.pulls if query["head"].endswith(f":{each['head']}")]
            case "POST", "issues", number, "comments":
                assert len(body["body"]) <= 65_536
                return self.say(number, body["body"], login)
            case "POST", "pulls", number, "comments", top, "replies":
                firsts = {each["id"]: each for each in self.lines if "in_reply_to_id" not in each}
                return self.say(number, body["body"], login, self.lines, in_reply_to_id=firsts[top]["id"])
            case "POST", "pulls":
                assert len(body["body"]) <= 65_536
                body["base"] = {"ref": body["base"]}
                return self.issues[self.open_issue(labels=(), pull_request={"url": ""}, **body)]
            case "PATCH", "pulls", number:
                self.change(number, **body | ({"base": {"ref": body["base"]}} if "base" in body else {}))
                return self.issues[number]
        raise LookupError(path)


def _has(issue, label):
    return label.lower() in [each["name"].lower() for each in issue["labels"]]


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    wbufsize = -1  # one packet for an answer, or each would wait for an acknowledgement

    def do_GET(self):
        server, url = self.server, urlsplit(self.path)
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        with server.lock:
            fault = next(
                (f for f in server.faults if re.match(f.request, f"{self.command} {url.path}")), None
            )
            status, headers, data = 0, {}, b'{"message": "scripted fault"}'
            if fault is None or fault.lands:
                status, headers, data = self._answer(url.path, dict(parse_qsl(url.query)), body)
            if fault:
                server.faults.remove(fault)
                status, headers = fault.status or 0, headers | (fault.headers or {})
            server.calls.append(Call(self.command, url.path, status))
        if not status:
            self.close_connection = True
            return
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(data)}).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    do_POST = do_PATCH = do_GET

    def _answer(self, path, query, body):
        _, known, login = self.headers.get("Authorization", "").partition("Bearer token-of-")
        if not known:
            return 401, {}, b'{"message": "Bad credentials"}'
        try:
            value, headers = self.server.answer(self.command, path, query, body, login), {}
        except LookupError:
            return 404, {}, b'{"message": "Not Found"}'
        if isinstance(value, list):
            if query.get("sort") == "updated":
                value.sort(key=lambda each: each["updated_at"], reverse=True)
            page, size = int(query.get("page", 1)), int(query.get("per_page", 30))
            if len(value) > page * size:
                headers["Link"] = (
                    f'<{self.server.url}{path}?{urlencode(query | {"page": page + 1})}>; rel="next"'
                )
            value = value[(page - 1) * size : page * size]
        data = json.dumps(value).encode()
        if self.command != "GET":
            return 201, {}, data
        etag = f'"{hashlib.sha256(data).hexdigest()}"'
        if self.headers.get("If-None-Match") == etag:
            return 304, {"ETag": etag}, b""
        return 200, headers | {"ETag": etag}, data

    def log_message(self, *_):
        pass
