"""Resources that start once a run. Each lives in a host process of its own, and workers call it through a proxy."""

import os
import pickle
import threading
import traceback
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import AbstractContextManager, ExitStack, suppress
from dataclasses import dataclass
from multiprocessing import AuthenticationError
from multiprocessing.connection import Client, Connection, Listener
from pathlib import Path
from typing import Any, cast

from onlooker.runner.children import STOP_TIMEOUT, ChildProcess
from onlooker_drivers.core.errors import SetupError
from onlooker_drivers.core.shared_resources import LateFault, LateFaultSource, P, T, identity

_SEND_LATE_FAULTS = "send late faults"


@dataclass(frozen=True)
class ResourceRequest:
    """A worker's request for a shared resource. The runner answers with the address of its host."""

    identity: str
    name: str
    pickled_start: bytes
    """The function that starts it, with its arguments."""


class ResourceHosts:
    """The runner's host processes, one for each shared resource."""

    def __init__(self, start_method: str, scratch: Path, key: bytes) -> None:
        self._start_method, self._scratch, self._key = start_method, scratch, key
        self._hosts: dict[str, tuple[ChildProcess, str, str]] = {}

    def address(self, request: ResourceRequest) -> str:
        if request.identity not in self._hosts:
            address = _address(self._scratch, len(self._hosts))
            child = ChildProcess(self._start_method, self._scratch, _host, address, self._key, request.pickled_start)
            self._hosts[request.identity] = child, address, request.name
            # It listens before it starts anything, so this wait is short.
            child.pipe.poll(None)
            child.receive()
        return self._hosts[request.identity][1]

    def late_faults(self) -> tuple[list[LateFault], list[str]]:
        """The faults that resources saw after their scenarios ended, and an error for each host that did not answer."""
        faults: list[LateFault] = []
        errors = []
        for child, _, _ in self._hosts.values():
            child.send(_SEND_LATE_FAULTS)
        for child, _, name in self._hosts.values():
            answers = child.receive() if child.pipe.poll(60) else []
            if answers and isinstance(answers[0], list):
                faults += answers[0]
            else:
                errors.append(f"The process that held {name} gave no closing account. {' '.join(answers)}".strip())
        return faults, errors

    def stop(self, *, at_once: bool) -> None:
        children = [child for child, _, _ in self._hosts.values()]
        for child in children:
            child.interrupt() if at_once else child.send("stop")
        for child in children:
            child.join(STOP_TIMEOUT)
            child.kill_and_join()
        self._hosts.clear()


def _address(scratch: Path, number: int) -> str:
    return rf"\\.\pipe\{scratch.name}-{number}" if os.name == "nt" else str(scratch / f"host{number}")


def _host(pipe: Connection, address: str, key: bytes, pickled_start: bytes) -> None:
    resource: Future[object] = Future()
    with Listener(address, backlog=256, authkey=key) as listener, ExitStack() as stack:
        pipe.send("listening")
        threading.Thread(target=_accept, args=(listener, resource), daemon=True).start()
        try:
            start, args, kwargs = pickle.loads(pickled_start)
            resource.set_result(stack.enter_context(start(*args, **kwargs)))
        except Exception as error:
            resource.set_exception(error)
        while pipe.recv() == _SEND_LATE_FAULTS:
            try:
                source = None if resource.exception() else resource.result()
                pipe.send(list(source.late_faults()) if isinstance(source, LateFaultSource) else [])
            except Exception as error:
                pipe.send(f"{type(error).__name__}: {error}")


def _accept(listener: Listener, resource: "Future[object]") -> None:
    while True:
        try:
            connection = listener.accept()
        except (AuthenticationError, EOFError, ConnectionError):
            continue
        except OSError:
            return
        threading.Thread(target=_serve, args=(connection, resource), daemon=True).start()


def _serve(connection: Connection, resource: "Future[object]") -> None:
    with connection, suppress(EOFError, OSError):
        while True:
            method, args, kwargs = connection.recv()
            try:
                answer = pickle.dumps((getattr(resource.result(), method)(*args, **kwargs), None, ""))
            except Exception as error:
                answer = pickle.dumps((None, _picklable(error), traceback.format_exc()))
            connection.send_bytes(answer)


def _picklable(error: Exception) -> Exception:
    try:
        return cast(Exception, pickle.loads(pickle.dumps(error)))
    except Exception:
        return RuntimeError(f"{type(error).__name__}: {error}")


class _ResourceProxy:
    """Forwards each method call to the resource in its host process."""

    def __init__(self, address: str, key: bytes, name: str) -> None:
        self._address, self._key, self._name = address, key, name
        self._idle: list[Connection] = []

    def __getattr__(self, method: str) -> Callable[..., Any]:
        if method.startswith("_"):
            raise AttributeError(method)
        return lambda *args, **kwargs: self._call(method, args, kwargs)

    def _call(self, method: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        try:
            connection = self._connection()
            connection.send((method, args, kwargs))
            result, error, trace = connection.recv()
        except (EOFError, OSError):
            raise SetupError(f"The process that held {self._name} has died.") from None
        self._idle.append(connection)
        if error is not None:
            raise error from RuntimeError(trace)
        return result

    def _connection(self) -> Connection:
        with suppress(IndexError):
            return self._idle.pop()
        return Client(self._address, authkey=self._key)


class SharedResources:
    """A worker's access to the shared resources. It implements `Resources`."""

    def __init__(self, ask: Callable[[ResourceRequest], str], key: bytes) -> None:
        self._ask, self._key = ask, key
        self._proxies: dict[str, _ResourceProxy] = {}

    def once(self, start: Callable[P, AbstractContextManager[T]], *args: P.args, **kwargs: P.kwargs) -> T:
        which = identity(start, args, kwargs)
        if which not in self._proxies:
            request = ResourceRequest(which, start.__qualname__.strip("_"), pickle.dumps((start, args, kwargs)))
            self._proxies[which] = _ResourceProxy(self._ask(request), self._key, request.name)
        return cast(T, self._proxies[which])
