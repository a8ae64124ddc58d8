"""Lets a command with a private network reach granted ports on the host's loopback.

A helper in the sandbox opens the listening sockets and hands them out. sayso relays what connects to them.
"""

import os
import selectors
import socket
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

_HELPER = """
import _socket as s, os, sys
os.chdir(sys.argv[1])
door = s.socket(s.AF_UNIX)
door.connect("door")
for port in sys.argv[2:]:
    for family, host in (s.AF_INET, "127.0.0.1"), (s.AF_INET6, "::1"):
        try:
            listener = s.socket(family)
            listener.bind((host, int(port)))
        except OSError:
            if family == s.AF_INET:
                raise
            continue
        listener.listen(128)
        door.sendmsg([b"."], [(s.SOL_SOCKET, s.SCM_RIGHTS, listener.fileno().to_bytes(4, sys.byteorder))])
door.shutdown(s.SHUT_WR)
door.recv(1)
"""
_CHUNK = 1 << 16


@contextmanager
def bridged(ports: Sequence[int], temp: Path, argv: Sequence[str]) -> Iterator[list[str]]:
    """`argv` with the helper run first. `temp` is shared with the sandbox."""
    folder = temp / f"bridge-{os.urandom(4).hex()}"
    folder.mkdir()
    wake, woken = socket.socketpair()
    with socket.socket(socket.AF_UNIX) as door, woken:
        handle = os.open(folder, os.O_PATH)  # a socket's path holds only 107 bytes
        door.bind(f"/proc/self/fd/{handle}/door")
        os.close(handle)
        door.listen()
        server = threading.Thread(target=_serve, args=(door, woken), daemon=True)
        server.start()
        numbers = " ".join(map(str, set(ports)))
        script = f'"$1" -I -S -c "$2" "$3" {numbers} && shift 3 && exec "$@"'
        try:
            yield [
                "/bin/sh",
                "-c",
                script,
                "sh",
                os.path.realpath(sys.executable),
                _HELPER,
                str(folder),
                *argv,
            ]
        finally:
            wake.close()
            server.join()


def _serve(door: socket.socket, woken: socket.socket) -> None:
    with selectors.DefaultSelector() as selector, ExitStack() as listeners:
        for each in (door, woken):
            selector.register(each, selectors.EVENT_READ)
        while True:
            for key, _ in selector.select():
                if key.fileobj is woken:
                    return
                if key.fileobj is door:
                    selector.unregister(door)  # only the helper is heard: it runs before the command
                    for listener in _receive(door):
                        selector.register(listeners.enter_context(listener), selectors.EVENT_READ, listener)
                    continue
                with suppress(OSError):
                    threading.Thread(target=_relay, args=(key.data.accept()[0],), daemon=True).start()


def _receive(door: socket.socket) -> Iterator[socket.socket]:
    with door.accept()[0] as helper:
        while descriptors := socket.recv_fds(helper, 1, 1)[1]:
            yield socket.socket(fileno=descriptors[0])


def _relay(inner: socket.socket) -> None:
    with inner, suppress(OSError), _connect(inner.getsockname()[1]) as outer:
        for each in (inner, outer):
            each.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        answers = threading.Thread(target=_pump, args=(outer, inner), daemon=True)
        answers.start()
        _pump(inner, outer)
        answers.join()


def _connect(port: int) -> socket.socket:
    try:
        return socket.create_connection(("127.0.0.1", port))
    except ConnectionRefusedError:
        return socket.create_connection(("::1", port))


def _pump(source: socket.socket, target: socket.socket) -> None:
    with suppress(OSError):
        while chunk := source.recv(_CHUNK):
            target.sendall(chunk)
    with suppress(OSError):
        target.shutdown(socket.SHUT_WR)
