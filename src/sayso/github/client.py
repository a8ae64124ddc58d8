"""HTTP to GitHub. Reads are conditional and retried once; a write is sent once, whatever happens."""

import os
import re
import shutil
import time
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import httpx
import msgspec
from msgspec import Struct

from sayso import process
from sayso.digests import digest
from sayso.files import write_atomically
from sayso.model.errors import RunError, SaysoError, UsageError

T = TypeVar("T")

PAGE = 100
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_SECONDARY_LIMIT_PAUSE = 60
_CACHE_DAYS = 30
_STRINGS_AND_COMMENTS = re.compile(r'"""[\s\S]*?"""|"(?:\\.|[^"\\])*"|#.*')


class Unavailable(SaysoError):
    """GitHub is out of reach or asks for a pause. If this met a write, the write may have landed."""


class Refused(RunError):
    exit_code = 1

    def __init__(self, cause: str, status: int) -> None:
        super().__init__(cause)
        self.status = status


class Page(Struct):
    body: msgspec.Raw
    etag: str | None = None
    next: str | None = None


def web_host(api_url: str) -> str:
    return httpx.URL(api_url).host.removeprefix("api.")


def find_token(api_url: str) -> str:
    token = (os.environ.get("GITHUB_TOKEN") or os.environ.get("GH_TOKEN") or "").strip()
    if not token and shutil.which("gh"):
        answer = process.capture(["gh", "auth", "token", "--hostname", web_host(api_url)], timeout=30)
        token = "" if answer.returncode else answer.stdout.decode(errors="replace").strip()
    if not token:
        raise UsageError("no GitHub token: set GITHUB_TOKEN, or log in with `gh auth login`")
    if not re.fullmatch(r"[!-~]+", token):
        raise UsageError("the GitHub token has a space or a line break in it")
    return token


class Client:
    """`cache` holds the answers that ETags refer to, and the end of a rate limit, for all processes."""

    def __init__(self, api_url: str, cache: Path) -> None:
        if not re.match(r"https?://[^/@\s]+(/|$)", api_url):
            raise UsageError("github.apiUrl must be an address such as https://api.github.com")
        self._base = httpx.URL(api_url.rstrip("/") + "/")
        secure = self._base.scheme == "https"
        if not secure and self._base.host not in _LOOPBACK:
            raise UsageError(f"github.apiUrl must use https, or the token travels in the clear: {api_url}")
        self.token = find_token(api_url)
        self._cache = cache
        headers = {"Authorization": f"Bearer {self.token}", "Accept": "application/vnd.github+json"}
        headers |= {"X-GitHub-Api-Version": "2022-11-28", "User-Agent": "sayso"}
        # Plain loopback needs neither certificates nor a proxy.
        self._http = httpx.Client(headers=headers, timeout=30, verify=secure, trust_env=secure)

    def close(self) -> None:
        self._http.close()

    def get(self, path: str, kind: type[T], **query: str | int) -> T:
        return _decode(self.page(path, **query).body, kind)

    def page(self, path: str, **query: str | int) -> Page:
        return self._read(self._base.join(path).copy_merge_params(query))[0]

    def every(self, path: str, kind: type[T], **query: str | int) -> list[T]:
        """All the pages of a list."""
        found: list[T] = []
        url: httpx.URL | None = self._base.join(path).copy_merge_params({**query, "per_page": PAGE})
        while url:
            page, cached = self._read(url)
            items = _decode(page.body, list[kind])  # type: ignore[valid-type]
            found += items
            if page.next:
                url = url.join(page.next)
            else:  # a full last page keeps its ETag when another page appears after it
                more = cached and len(items) == PAGE
                url = url.copy_set_param("page", len(found) // PAGE + 1) if more else None
        return found

    def write(self, method: str, path: str, body: dict[str, Any], kind: type[T]) -> T:
        return _decode(self._send(method, self._base.join(path), body, tries=1).content, kind)

    def graphql(self, document: str, **variables: Any) -> dict[str, Any]:
        """A query is a read, though it is posted. Anything that may be a mutation is a write."""
        mutates = re.search(r"\bmutation\b", _STRINGS_AND_COMMENTS.sub("", document))
        url = self._base.join("../graphql" if self._base.path.endswith("/v3/") else "graphql")
        response = self._send("POST", url, {"query": document, "variables": variables}, 1 if mutates else 2)
        answer = _decode(response.content, dict[str, Any])
        for error in answer.get("errors") or []:
            if error.get("type") == "RATE_LIMITED":
                raise Unavailable("GitHub's GraphQL rate limit is spent")
            raise Refused(f"GitHub refused a GraphQL request: {error.get('message')}", 422)
        return answer.get("data") or {}

    def forget_unused(self) -> None:
        for path in self._cache.glob("*.json"):
            with suppress(FileNotFoundError):
                if path.stat().st_mtime < time.time() - _CACHE_DAYS * 86400:
                    path.unlink()

    def paused_until(self) -> float:
        with suppress(OSError, ValueError):
            return float((self._cache / "paused-until").read_text())
        return 0.0

    def _read(self, url: httpx.URL) -> tuple[Page, bool]:
        """The page, and whether GitHub said that it had not changed."""
        file = self._cache / f"{digest(str(url))}.json"
        known = None
        with suppress(OSError, msgspec.DecodeError):
            known = msgspec.json.decode(file.read_bytes(), type=Page)
        response = self._send("GET", url, None, tries=2, etag=known.etag if known else None)
        if known and response.status_code == 304:
            file.touch()
            return known, True
        following = response.links.get("next", {}).get("url")
        page = Page(msgspec.Raw(response.content), response.headers.get("etag"), following)
        if page.etag:
            write_atomically(file, msgspec.json.encode(page))
        return page, False

    def _send(
        self, method: str, url: httpx.URL, body: object, tries: int, etag: str | None = None, hops: int = 3
    ) -> httpx.Response:
        if (url.scheme, url.netloc) != (self._base.scheme, self._base.netloc):
            raise Refused(f"GitHub pointed to {url.host}, and the token goes to {self._base.host} alone", 400)
        if self.paused_until() > time.time():
            raise self._rate_limited()
        try:
            response = self._http.request(
                method, url, json=body, headers={"If-None-Match": etag} if etag else {}
            )
        except httpx.RequestError as error:
            if tries > 1:
                return self._send(method, url, body, tries - 1, etag, hops)
            raise Unavailable(f"cannot reach GitHub at {self._base}: {error}") from error
        self._heed_limits(response)
        # A repository was renamed. GitHub answers a write with 307, and has not carried it out.
        if response.has_redirect_location and (method == "GET" or response.status_code == 307) and hops:
            return self._send(method, url.join(response.headers["location"]), body, tries, etag, hops - 1)
        if response.is_success or response.status_code == 304:
            return response
        raise self._error(response)

    def _heed_limits(self, response: httpx.Response) -> None:
        headers, until = response.headers, 0.0
        if headers.get("retry-after", "").isdigit():
            until = time.time() + int(headers["retry-after"])
        elif headers.get("x-ratelimit-remaining") == "0" and headers.get("x-ratelimit-reset", "").isdigit():
            until = max(int(headers["x-ratelimit-reset"]), time.time() + response.is_error)
        elif response.status_code == 429 or (response.status_code == 403 and "rate limit" in response.text):
            until = time.time() + _SECONDARY_LIMIT_PAUSE
        if until:
            write_atomically(self._cache / "paused-until", str(until))

    def _rate_limited(self) -> Unavailable:
        until = time.strftime("%H:%M:%S UTC", time.gmtime(self.paused_until()))
        return Unavailable(f"GitHub's rate limit holds until {until}")

    def _error(self, response: httpx.Response) -> SaysoError:
        status, words = response.status_code, response.reason_phrase
        if status in (403, 429) and self.paused_until() > time.time():
            return self._rate_limited()
        with suppress(ValueError, LookupError, TypeError, AttributeError):
            words = response.json()["message"]
            words += "".join(f": {each['message']}" for each in response.json()["errors"])
        cause = f"GitHub answered {status} to {response.request.method} {response.url.path}: {words}"
        cause = cause.replace(self.token, "[token]")
        if status == 401:  # an item must outlive a token that expires
            return Unavailable(f"{cause}. Renew GITHUB_TOKEN, or log in again with `gh auth login`")
        return Unavailable(cause) if status >= 500 or status == 429 else Refused(cause, status)


def _decode(body: bytes | msgspec.Raw, kind: type[T]) -> T:
    try:
        return msgspec.json.decode(body, type=kind)
    except msgspec.DecodeError as error:
        raise Unavailable(f"the answer is not GitHub's ({error}); check github.apiUrl") from error
