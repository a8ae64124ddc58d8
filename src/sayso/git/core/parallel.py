"""Git calls side by side. `concurrent.futures` takes longer to import than most of them take to run."""

import threading
from collections.abc import Callable
from typing import Generic, TypeVar

T = TypeVar("T")


class Soon(threading.Thread, Generic[T]):
    """Starts the work at once."""

    _value: T
    _error: BaseException | None = None

    def __init__(self, work: Callable[[], T]) -> None:
        super().__init__()
        self._work = work
        self.start()

    def run(self) -> None:
        try:
            self._value = self._work()
        except BaseException as error:
            self._error = error

    def result(self) -> T:
        self.join()
        if self._error:
            raise self._error
        return self._value
