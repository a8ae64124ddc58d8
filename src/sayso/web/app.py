"""The routes of the page, and the guard in front of them."""

import asyncio
import secrets
import socket
from collections.abc import AsyncIterator, Callable
from pathlib import Path
from urllib.parse import parse_qsl

import uvicorn
from sse_starlette import EventSourceResponse
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Message, Receive, Scope, Send

import sayso
from sayso.git.core.repo import Repo
from sayso.model.errors import SaysoError
from sayso.runs.store import Store
from sayso.web import overview, pages

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; script-src 'self'; connect-src 'self'; "
    "img-src data:; form-action 'self'; frame-ancestors 'none'; base-uri 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
_LOOK_EVERY = 0.5


class Guard:
    """Serves nothing without the token, or to another site: a browser sends cookies to every local port."""

    def __init__(self, app: ASGIApp, token: str, port: int) -> None:
        self._app, self._token, self._cookie = app, token, f"sayso-{port}"
        self._hosts = {f"127.0.0.1:{port}", f"localhost:{port}"}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        if scope["type"] == "http":
            await (self._intercept(Request(scope)) or self._app)(scope, receive, with_headers)

    def _intercept(self, request: Request) -> Response | None:
        host = request.headers.get("host")
        if host not in self._hosts or request.headers.get("origin", f"http://{host}") != f"http://{host}":
            return PlainTextResponse("This page is served to its own address only.", 403)
        if self._is_token(request.query_params.get("token")):
            response = RedirectResponse(str(request.url.remove_query_params("token")), 303)
            response.set_cookie(self._cookie, self._token, httponly=True, samesite="strict")
            return response
        if not self._is_token(request.cookies.get(self._cookie)):
            return PlainTextResponse("Open the address that `sayso ui` printed.", 403)
        return None

    def _is_token(self, given: str | None) -> bool:
        return secrets.compare_digest((given or "").encode(errors="replace"), self._token.encode())


class Site:
    def __init__(self, repo: Repo) -> None:
        self._store, self._root = Store(repo), repo.root
        self._index = overview.Index(self._store)
        self._index.overview(None, None, 1)

    def routes(self) -> list[Route | Mount]:
        return [
            Route("/", self.listing),
            Route("/events", self.events),
            Route("/runs/{run}", self.run),
            Route("/runs/{run}/{action}", self.act, methods=["POST"]),
            Mount("/static", StaticFiles(directory=Path(__file__).with_name("static"))),
        ]

    def listing(self, request: Request) -> Response:
        verdict, batch, given = (
            request.query_params.get(name) or None for name in ("verdict", "batch", "page")
        )
        page = max(1, int(given)) if given and given.isdecimal() and len(given) < 9 else 1
        shown = self._index.overview(verdict, batch, page)
        values = {"verdict": verdict, "batch": batch, "page": page, "name": self._root.name}
        return HTMLResponse(pages.render("list", overview=shown, live=True, **values))

    def run(self, request: Request, problem: str = "") -> Response:
        page = pages.run_page(
            self._store.get(request.path_params["run"]), self._root, live=True, problem=problem
        )
        return HTMLResponse(page, 409 if problem else 200)

    async def act(self, request: Request) -> Response:
        run, root = request.path_params["run"], self._root
        form = dict(parse_qsl((await request.body()).decode(errors="replace")))
        actions: dict[str, Callable[[], sayso.Record]] = {
            "reply": lambda: sayso.reply(
                run, form.get("text", ""), choose=form.get("choose"), background=True, cwd=root
            ),
            "cancel": lambda: sayso.cancel(run, cwd=root),
            "undo": lambda: _undo(run, root),
            "land": lambda: _land(run, root),
        }
        if (action := actions.get(request.path_params["action"])) is None:
            return PlainTextResponse("No such action.", 404)
        try:
            record = await run_in_threadpool(action)
        except SaysoError as error:
            return await run_in_threadpool(self.run, request, str(error))
        return RedirectResponse(f"/runs/{record.id}", 303)

    async def events(self, request: Request) -> Response:
        run = request.query_params.get("run")
        run_id = self._store.resolve(run) if run else None

        async def changes() -> AsyncIterator[str]:
            sent = None
            while True:
                if (now := await run_in_threadpool(overview.fingerprint, self._store, run_id)) != sent:
                    yield (sent := now)
                await asyncio.sleep(_LOOK_EVERY)

        return EventSourceResponse(changes())


def _undo(run: str, root: Path) -> sayso.Record:
    record = sayso.undo(run, cwd=root)
    if not record.id:
        raise SaysoError(
            " ".join(["Nothing to put back.", *(f"{f.path} {f.message}." for f in record.findings)])
        )
    return record


def _land(run: str, root: Path) -> sayso.Record:
    (record,) = sayso.land([run], cwd=root)
    if not record.landed:
        raise SaysoError(record.error or "The run was not landed.")
    return record


def _not_found(_request: Request, error: Exception) -> Response:
    return PlainTextResponse(str(error), 404)


def application(repo: Repo, token: str, port: int) -> Starlette:
    return Starlette(
        routes=Site(repo).routes(),
        middleware=[Middleware(Guard, token=token, port=port)],
        exception_handlers={SaysoError: _not_found},
    )


def serve(repo: Repo, port: int, announce: Callable[[str], None]) -> None:
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as cause:
        raise SaysoError(
            f"cannot serve on port {port}: {cause.strerror}; --port 0 picks a free one"
        ) from cause
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # else a page can wait 40 ms for an ACK
    token, port = secrets.token_urlsafe(24), listener.getsockname()[1]
    app = application(repo, token, port)
    announce(f"http://127.0.0.1:{port}/?token={token}")
    settings = uvicorn.Config(
        app, log_level="warning", lifespan="off", ws="none", timeout_graceful_shutdown=1
    )
    uvicorn.Server(settings).run([listener])
