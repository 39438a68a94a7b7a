"""How fast timers drain, and how soon a waiting worker has the next job."""

import concurrent.futures
import datetime
import statistics
import time
from argparse import Namespace
from collections.abc import Iterator
from http.client import HTTPConnection
from typing import Any

from .api import Figures, Person
from .servers import load, replay, serving
from .storage import Postgres, Sqlite

HAND_OVERS = 300


def timers(system: str, options: Namespace) -> Iterator[Figures]:
    """Cases that all wait for the same moment. Four clients approve purchases during the first ten seconds after it."""
    with Sqlite() if options.sqlite else Postgres() as database, serving(system, database, options) as server:
        admin, count = Person(server.port, "admin"), options.timers
        load([server], "fill", rounds=100)
        for key in ("trial", "alarm"):
            admin.publish(key, [{"id": "rest", "type": "wait", "until": "due"}], [("start", "rest"), ("rest", "end")], [{"key": "due", "type": "date-time"}])

        def start(flow: str, due: float, cases: int) -> Figures:
            data = {"due": datetime.datetime.fromtimestamp(due, datetime.timezone.utc).isoformat()}
            return replay(server, [(admin, "POST", "/cases", {"flow": flow, "data": data})], rounds=cases, seconds=3600)

        due = time.time() + 10 + 2 * count / start("trial", time.time() + 86_400, 2000)["per_second"]
        start("alarm", due, count)
        database.tidy()
        assert time.time() < due, "the timers fell due before all were set"
        time.sleep(due - time.time())
        with concurrent.futures.ThreadPoolExecutor() as pool:
            approving = pool.submit(load, [server], "approve", seconds=10, clients=4)
            while admin.call("GET", "/cases?flow=alarm&status=running&limit=1")["items"]:
                time.sleep(0.5)
            seconds, approvals = time.time() - due, approving.result()
        yield {"timers": count, "seconds": seconds, "per_second": count / seconds} | {f"approvals_{name}": approvals[name] for name in ("per_second", "p50_ms", "p99_ms")}


def hand_over(system: str, options: Namespace) -> Iterator[Figures]:
    """From sending a completion to one node until a worker that waits on another has the next step's job."""
    with Postgres() as database, serving(system, database, options) as one, serving(system, database, options) as other:
        here, there = Person(one.port, "admin"), Person(other.port, "admin")
        steps = [{"id": topic, "type": "service", "topic": topic} for topic in ("first", "second")]
        here.publish("relay", steps, [("start", "first"), ("first", "second"), ("second", "end")])

        def tell(worker: Person, path: str, **body: Any) -> HTTPConnection:
            return worker.send(worker.connect(), "POST", f"/external-task/{path}", {"workerId": "bench"} | body, root="/engine-rest")

        def ask(worker: Person, topic: str) -> HTTPConnection:
            return tell(worker, "fetchAndLock", maxTasks=1, asyncResponseTimeout=30_000, topics=[{"topicName": topic, "lockDuration": 3_600_000}])

        def once() -> float:
            here.call("POST", "/cases", {"flow": "relay"})
            [job], waiting = here.receive(ask(here, "first")), ask(there, "second")
            time.sleep(0.02)
            began, completing = time.monotonic(), tell(here, f"{job['id']}/complete")
            assert there.receive(waiting)
            took = time.monotonic() - began
            here.receive(completing)
            return took * 1000

        cuts = statistics.quantiles([once() for _ in range(HAND_OVERS)], n=100)
        yield {"p50_ms": cuts[49], "p99_ms": cuts[98]}
