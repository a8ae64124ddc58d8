"""Locks in the queue's database, by which machines tell whether a worker or a run is alive."""

import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress

import psycopg

from sayso.digests import digest
from sayso.fleet.errors import cannot_open

# The server then notices within a minute that a machine is gone, and frees its locks.
_KEEPALIVE = "set tcp_keepalives_idle = 30; set tcp_keepalives_interval = 10; set tcp_keepalives_count = 3"
_RENEW_EVERY = 0.5
GRACE = 5  # seconds for which a free lock may still have a live owner: a restart of the database frees all


class Lock:
    def __init__(self, url: str, name: str) -> None:
        self._url, self._name = url, name
        self._connection: psycopg.Connection | None = None
        self._is_held = False

    def connect(self) -> None:
        if self._connection is None or self._connection.closed:
            self._is_held = False
            self._connection = psycopg.connect(
                self._url, autocommit=True, connect_timeout=10, tcp_user_timeout=30_000
            )
            self._connection.execute(_KEEPALIVE)

    def renew(self) -> bool:
        """Take the lock unless it is held already, and say whether it is now."""
        self.connect()
        if self._is_held:
            self._ask("select %s", self._name)  # which finds out if the connection is gone
        else:
            self._is_held = self._ask("select pg_try_advisory_lock(%s)", self._name)
        return self._is_held

    @contextmanager
    def if_free(self, name: str) -> Iterator[bool]:
        """Whether nobody has the other lock `name`. If so, nobody gets it during the block."""
        is_free = self._ask("select pg_try_advisory_lock(%s)", name)
        try:
            yield is_free
        finally:
            if is_free:
                self._ask("select pg_advisory_unlock(%s)", name)

    def _ask(self, query: str, name: str) -> bool:
        assert self._connection
        key = int.from_bytes(bytes.fromhex(digest(name, 16)), signed=True)
        return self._connection.execute(query, [key]).fetchone() == (True,)

    def close(self) -> None:
        if self._connection:
            self._connection.close()


@contextmanager
def holding(url: str, name: str, patient: bool = True) -> Iterator[Lock]:
    """Wait for a lock that lasts as long as this process and its machine do, across restarts of the database.

    Unless `patient`, a database that is down at the start is a refusal.
    """
    released = threading.Event()
    with closing(Lock(url, name)) as lock:
        _wait_for(lock, url, patient)

        def keep() -> None:
            while not released.wait(_RENEW_EVERY):
                with suppress(psycopg.Error):
                    lock.renew()

        keeper = threading.Thread(target=keep, daemon=True)
        keeper.start()
        try:
            yield lock
        finally:
            released.set()
            keeper.join()


def _wait_for(lock: Lock, url: str, patient: bool) -> None:
    was_down = False
    while True:
        try:
            lock.connect()
            if was_down:
                time.sleep(GRACE)
            was_down = False
            if lock.renew():
                return
        except psycopg.Error as error:
            if not (patient and isinstance(error, psycopg.OperationalError)):
                raise cannot_open(error, url) from error
            was_down = True
        time.sleep(_RENEW_EVERY)
