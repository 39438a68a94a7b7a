"""Sixteen clients each take purchases from start to end, beside a backlog of 10,000 open items."""

import contextlib
import resource
import selectors
import threading
from argparse import Namespace
from collections.abc import Iterator
from typing import Any

from .api import Figures, Person
from .servers import Server, fill, load, serving
from .storage import Database, Postgres, Sqlite, cpu_ms, redis

BROWSERS = 2000
WATCHERS = 10


def on_postgres(system: str, options: Namespace) -> Iterator[Figures]:
    with Postgres() as database, serving(system, database, options) as server:
        yield measure([server], database, options)


def on_sqlite(system: str, options: Namespace) -> Iterator[Figures]:
    with Sqlite() as database, serving(system, database, options) as server:
        yield measure([server], database, options)


def in_a_cluster(system: str, options: Namespace) -> Iterator[Figures]:
    """Three nodes with Redis. Each client's requests go to the nodes in turn, so no node's memory is current for long."""
    with Postgres() as database, redis() as sign_ins, contextlib.ExitStack() as nodes:
        yield measure([nodes.enter_context(serving(system, database, options, **sign_ins)) for _ in range(3)], database, options)


def with_browsers(system: str, options: Namespace) -> Iterator[Figures]:
    """All the browsers belong to members of the role finance, so each is told of changes all the time."""
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    with Postgres() as database, serving(system, database, options) as server:
        load([server], "fill", rounds=1)
        admin = Person(server.port, "admin")
        people = [admin.hire(f"watcher{n}", ["finance"]) for n in range(WATCHERS)]
        with listening([people[n % len(people)] for n in range(BROWSERS)]) as events:
            figures = measure([server], database, options)
        assert min(events.values()) > options.seconds, "a browser was not kept up to date"
        yield figures | {"fewest_events_at_a_browser": min(events.values())}


def measure(servers: list[Server], database: Database, options: Namespace) -> Figures:
    def counters() -> Figures:
        return {"server_cpu_ms": sum(cpu_ms(server.pid) for server in servers)} | database.counters()

    def run() -> Figures:
        figures = load(servers, "approve", counters, seconds=options.seconds)
        return figures | {"memory_mb": sum(server.memory_mb() for server in servers)} | ({"follower_lag_ms": lag(servers[0])} if is_baton else {})

    is_baton = servers[0].system == "baton"
    fill(servers, database, 0, 10_000)
    for _ in range(2):
        load(servers, "approve", seconds=max((options.seconds if is_baton else options.warm_up) // 2, 1))
        database.tidy()
    slowest, median, fastest = sorted((run() for _ in range(3)), key=lambda figures: figures["per_second"])
    alone = load(servers, "approve", seconds=5, clients=1)
    return median | {"slowest": slowest["per_second"], "fastest": fastest["per_second"], "alone_p50_ms": alone["p50_ms"], "first_start_s": servers[0].start_s}


def lag(server: Server) -> int:
    return Person(server.port, "admin").lag()


@contextlib.contextmanager
def listening(people: list[Person]) -> Iterator[dict[Any, int]]:
    """Yields how many events each connection has had."""
    connections = [person.send(person.connect(), "GET", "/live") for person in people]
    events, over, selector = {connection.sock: 0 for connection in connections}, threading.Event(), selectors.DefaultSelector()
    for sock in events:
        selector.register(sock, selectors.EVENT_READ, sock)

    def read() -> None:
        while not over.wait(0.1):
            for key, _ in selector.select(0):
                events[key.data] += key.data.recv(65536).count(b"data:")

    reader = threading.Thread(target=read)
    reader.start()
    try:
        yield events
    finally:
        over.set()
        reader.join()
