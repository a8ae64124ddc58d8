"""The routes of the page, and its server."""

import asyncio
import secrets
import socket
import zlib
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from pathlib import Path
from urllib.parse import parse_qsl

import uvicorn
from sse_starlette import EventSourceResponse
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, PlainTextResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from sayso.git.core.repo import Repo
from sayso.model.errors import SaysoError
from sayso.runs.store import Store
from sayso.web import logs, pages
from sayso.web.actions import ACTIONS, Desk
from sayso.web.guard import Guard
from sayso.web.offers import Offers
from sayso.web.overview import Index

_LOOK_EVERY = 0.5
_USUAL_PORTS = range(20_000, 30_000)  # below those that the system hands out


class Site:
    def __init__(self, repo: Repo) -> None:
        self._store = Store(repo)
        self._desk = Desk(self._store)
        self._index = Index(self._store)
        self._index.overview(None, None, 1)

    def routes(self) -> list[Route | Mount]:
        return [
            Route("/", self.listing),
            Route("/events", self.events),
            Route("/actions/{action}", self.act, methods=["POST"]),
            Route("/runs/{run}", self.run),
            Route("/runs/{run}/log", self.log),
            Mount("/static", StaticFiles(directory=Path(__file__).with_name("static"))),
        ]

    def listing(self, request: Request) -> Response:
        verdict, batch = (request.query_params.get(name) or None for name in ("verdict", "batch"))
        page = max(1, _number(request, "page"))
        values = {"verdict": verdict, "batch": batch, "page": page, "name": self._store.repo.root.name}
        shown, offers = self._index.overview(verdict, batch, page), Offers(self._store, self._desk)
        return _html(pages.render("list", overview=shown, offers=offers, live=True, **values))

    def run(self, request: Request) -> Response:
        record = self._store.get(request.path_params["run"])
        return _html(pages.run_page(record, self._store.repo.root, Offers(self._store, self._desk)))

    def log(self, request: Request) -> Response:
        record = self._store.get(request.path_params["run"])
        name = request.query_params.get("name", "")
        if name not in logs.names(record):
            raise SaysoError(f"run {record.id} has no such log")
        return JSONResponse(logs.read(record, name, _number(request, "from"))._asdict())

    async def act(self, request: Request) -> Response:
        """Answers with the run that came of it. A refusal is shown by the pages themselves."""
        fields = parse_qsl((await request.body()).decode(errors="replace"))
        runs = [self._store.resolve(value) for name, value in fields if name == "run"]
        action = request.path_params["action"]
        if action not in ACTIONS or not runs:
            return PlainTextResponse("No such action, or no run was named.", 404)
        result = await run_in_threadpool(self._desk.perform, action, runs, dict(fields))
        return JSONResponse(result._asdict())

    async def events(self, request: Request) -> Response:
        run = request.query_params.get("run")
        run_id = self._store.resolve(run) if run else None

        async def changes() -> AsyncIterator[str]:
            sent = None
            while True:
                if (now := await run_in_threadpool(self._fingerprint, run_id)) != sent:
                    yield (sent := now)
                await asyncio.sleep(_LOOK_EVERY)

        return EventSourceResponse(changes())

    def _fingerprint(self, run_id: str | None) -> str:
        """Changes whenever a page would."""
        store = self._store
        signs: list[object] = [self._desk.state(), self._index.stamp()]
        for record in [store.read(run_id)] if run_id else store.open_records():
            # Each write of a record or of its activity touches its folder.
            signs += [record.state, Path(record.dir).stat().st_mtime_ns]
            if run_id and record.active:
                signs.append(logs.names(record))
        return str(hash(repr(signs)))


def _number(request: Request, name: str) -> int:
    given = request.query_params.get(name, "")
    return int(given) if given.isdecimal() and len(given) < 15 else 0


def _html(page: str) -> Response:
    return HTMLResponse(page.encode(errors="replace"))


def _not_found(_request: Request, error: Exception) -> Response:
    return PlainTextResponse(str(error), 404)


def application(repo: Repo, token: str, port: int) -> Starlette:
    return Starlette(
        routes=Site(repo).routes(),
        middleware=[Middleware(Guard, token=token, port=port)],
        exception_handlers={SaysoError: _not_found},
    )


def _listen(repo: Repo, port: int) -> socket.socket:
    if not port:
        # A browser keeps drafts by port, so a repository gets the same one whenever that is free.
        usual = _USUAL_PORTS[zlib.crc32(bytes(repo.root)) % len(_USUAL_PORTS)]
        with suppress(OSError):
            return socket.create_server(("127.0.0.1", usual))
    try:
        return socket.create_server(("127.0.0.1", port))
    except OSError as cause:
        raise SaysoError(
            f"cannot serve on port {port}: {cause.strerror}; --port 0 picks a free one"
        ) from cause


def serve(repo: Repo, port: int, announce: Callable[[str], None]) -> None:
    listener = _listen(repo, port)
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # else a page can wait 40 ms for an ACK
    token, port = secrets.token_urlsafe(24), listener.getsockname()[1]
    app = application(repo, token, port)
    announce(f"http://127.0.0.1:{port}/?token={token}")
    settings = uvicorn.Config(
        app, log_level="warning", lifespan="off", ws="none", timeout_graceful_shutdown=1
    )
    uvicorn.Server(settings).run([listener])
