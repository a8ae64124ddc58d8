"""Carrying granted ports into a network namespace, through Unix sockets.

Outside, `bridged` joins each socket to the host's port. Inside, this file runs as a program with no imports
of sayso's, and joins the same port there to that socket.
"""

import os
import shutil
import socket
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path


def _pour(source: socket.socket, sink: socket.socket) -> None:
    with suppress(OSError):
        while data := source.recv(1 << 16):
            sink.sendall(data)
        sink.shutdown(socket.SHUT_WR)


def _join(near: socket.socket, connect: Callable[[], socket.socket]) -> None:
    with near, suppress(OSError), connect() as far:
        back = threading.Thread(target=_pour, args=(far, near), daemon=True)
        back.start()
        _pour(near, far)
        back.join()


def _serve(listener: socket.socket, connect: Callable[[], socket.socket]) -> None:
    with suppress(OSError):
        while True:
            threading.Thread(target=_join, args=(listener.accept()[0], connect), daemon=True).start()


def _connect_to_path(path: str) -> socket.socket:
    connection = socket.socket(socket.AF_UNIX)
    connection.connect(path)
    return connection


@contextmanager
def bridged(ports: list[int], temp: Path, command: list[str]) -> Iterator[list[str]]:
    with ExitStack() as held:
        # A socket's path is short, so it is named through a descriptor of its folder.
        folder = os.open(temp, os.O_RDONLY)
        held.callback(os.close, folder)
        for port in ports:
            path = f"/proc/self/fd/{folder}/port-{port}"
            listener = held.enter_context(socket.create_server(path, family=socket.AF_UNIX))
            held.callback(listener.shutdown, socket.SHUT_RDWR)
            connect = partial(socket.create_connection, ("localhost", port))
            threading.Thread(target=_serve, args=(listener, connect), daemon=True).start()
        script = str(shutil.copy(__file__, temp))
        yield [os.path.realpath(sys.executable), "-I", "-S", script, ",".join(map(str, ports)), *command]


def _inside(ports: str, *command: str) -> None:
    listeners = []
    for port in map(int, ports.split(",")):
        for host, family in (("127.0.0.1", socket.AF_INET), ("::1", socket.AF_INET6)):
            with suppress(OSError):
                listeners.append((socket.create_server((host, port), family=family), port))
    if os.fork():
        os.execvp(command[0], command)
    os.chdir(os.path.dirname(__file__))
    for listener, port in listeners:
        threading.Thread(target=_serve, args=(listener, partial(_connect_to_path, f"port-{port}"))).start()
    threading.Event().wait()  # until the sandbox ends; a thread cannot start once the main one has left


if __name__ == "__main__":
    _inside(*sys.argv[1:])
