"""Things that start once a run. Each lives in a process of its own, and workers call it through a stand-in."""

import pickle
import threading
import traceback
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import AbstractContextManager, ExitStack, suppress
from dataclasses import dataclass
from multiprocessing import AuthenticationError
from multiprocessing.connection import Client, Connection, Listener
from typing import Any, cast

from onlooker.runner.children import GRACE, Child
from onlooker_drivers.core.errors import SetupError
from onlooker_drivers.core.shared_resources import LateFault, LateFaultSource, P, T, identity


@dataclass(frozen=True)
class Share:
    """A worker's request for a shared thing. The runner answers with the address of its host."""

    identity: str
    name: str
    recipe: bytes


class Hosts:
    """The runner's side."""

    def __init__(self, start_method: str, address_for: Callable[[int], str], key: bytes) -> None:
        self._start_method, self._address_for, self._key = start_method, address_for, key
        self._hosts: dict[str, tuple[Child, str, str]] = {}

    def address(self, request: Share) -> str:
        if request.identity not in self._hosts:
            address = self._address_for(len(self._hosts))
            child = Child(self._start_method, _host, address, self._key, request.recipe)
            self._hosts[request.identity] = child, address, request.name
            # It listens before it starts anything, so this wait is short.
            child.pipe.poll(None)
            child.receive()
        return self._hosts[request.identity][1]

    def late_faults(self) -> tuple[list[LateFault], list[str]]:
        """What the witnesses saw, and which of them could not be asked."""
        faults: list[LateFault] = []
        errors = []
        for child, _, _ in self._hosts.values():
            child.send("testify")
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
            child.join(GRACE)
            child.bury()
        self._hosts.clear()


def _host(pipe: Connection, address: str, key: bytes, recipe: bytes) -> None:
    thing: Future[object] = Future()
    with Listener(address, backlog=256, authkey=key) as listener, ExitStack() as stack:
        pipe.send("listening")
        threading.Thread(target=_accept, args=(listener, thing), daemon=True).start()
        try:
            start, args, kwargs = pickle.loads(recipe)
            thing.set_result(stack.enter_context(start(*args, **kwargs)))
        except Exception as error:
            thing.set_exception(error)
        while pipe.recv() == "testify":
            try:
                witness = None if thing.exception() else thing.result()
                pipe.send(list(witness.late_faults()) if isinstance(witness, LateFaultSource) else [])
            except Exception as error:
                pipe.send(f"{type(error).__name__}: {error}")


def _accept(listener: Listener, thing: "Future[object]") -> None:
    while True:
        try:
            connection = listener.accept()
        except (AuthenticationError, EOFError, ConnectionError):
            continue
        except OSError:
            return
        threading.Thread(target=_serve, args=(connection, thing), daemon=True).start()


def _serve(connection: Connection, thing: "Future[object]") -> None:
    with connection, suppress(EOFError, OSError):
        while True:
            method, args, kwargs = connection.recv()
            try:
                answer = pickle.dumps((getattr(thing.result(), method)(*args, **kwargs), None, ""))
            except Exception as error:
                answer = pickle.dumps((None, _portable(error), traceback.format_exc()))
            connection.send_bytes(answer)


def _portable(error: Exception) -> Exception:
    try:
        return cast(Exception, pickle.loads(pickle.dumps(error)))
    except Exception:
        return RuntimeError(f"{type(error).__name__}: {error}")


class _StandIn:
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
    """The worker's side."""

    def __init__(self, ask: Callable[[Share], str], key: bytes) -> None:
        self._ask, self._key = ask, key
        self._stand_ins: dict[str, _StandIn] = {}

    def once(self, start: Callable[P, AbstractContextManager[T]], *args: P.args, **kwargs: P.kwargs) -> T:
        which = identity(start, args, kwargs)
        if which not in self._stand_ins:
            request = Share(which, start.__qualname__.strip("_"), pickle.dumps((start, args, kwargs)))
            self._stand_ins[which] = _StandIn(self._ask(request), self._key, request.name)
        return cast(T, self._stand_ins[which])
