"""Every route and every command, for a small company and for one of ten times the usual size."""

import collections
import contextlib
import json
import pathlib
import statistics
import subprocess
import sys
import tempfile
import time
from argparse import Namespace
from collections.abc import Iterator
from typing import Any

from . import tour
from .api import Figures, Person
from .directory import people_file, upload
from .servers import BENCH, Server, sample_company
from .storage import Postgres, Sqlite

# Past cases, and people beside the sample company's own.
SIZES = [(1000, 0), (100_000, 5000)]
TURNS = 5
AT_ROOT = ("/engine-rest/", "/healthz", "/livez", "/metrics")
# Their time is that of an identity provider or a mail server.
WAIT_FOR_OTHERS = {"GET /session/oidc", "GET /session/oidc/callback", "POST /session/link", "POST /sign-in-settings/ldap/sync"}


def routes_and_commands(system: str, options: Namespace) -> Iterator[Figures]:
    storage = Sqlite if options.sqlite else Postgres
    for cases, people in SIZES:
        with storage() as database, sample_company(database, options, cases) as server, storage() as empty:
            if people:
                upload(Person(server.port, "admin"), people_file(people, ["sales", "engineering", "it"]), apply="true")
            for name, took in [*routes(server), *commands(server, empty.settings, options)]:
                yield {"cases": cases, "of": name, "ms": took}


def routes(server: Server) -> list[tuple[str, float]]:
    clients = collections.defaultdict(lambda: Person(server.port), {name: Person(server.port, name) for name in ("admin", "marco", "alice")})
    times = collections.defaultdict(list)

    def ask(person: str, route: str, body: Any = None, **blanks: Any) -> Any:
        if route == "address":
            return f"http://127.0.0.1:{server.port}"
        client, (method, path) = clients[person], route.split()
        connection, began = client.connect(), time.perf_counter()
        client.send(connection, method, path.format(**blanks), body, root="" if path.startswith(AT_ROOT) else "/api/v1")
        if path == "/live":
            with contextlib.closing(connection):
                answer = connection.getresponse().readline()
        else:
            answer = client.receive(connection, parse=False)
        times[route].append((time.perf_counter() - began) * 1000)
        return json.loads(answer) if answer[:1] in (b"{", b"[") else answer

    for turn in range(TURNS):
        tour.take(ask, turn)
    paths = clients["admin"].call("GET", "/openapi.json")["paths"]
    every = {f"{method.upper()} {path.removeprefix('/api/v1')}" for path, methods in paths.items() for method in methods}
    if missed := every - WAIT_FOR_OTHERS - {route.partition("?")[0] for route in times}:
        sys.exit(f"the tour does not call {sorted(missed)}")
    return [(route, statistics.median(took)) for route, took in times.items()]


def commands(server: Server, empty: dict[str, str], options: Namespace) -> Iterator[tuple[str, float]]:
    flow, scenarios = BENCH.parent / "templates/purchase.json", sorted(BENCH.parent.glob("scenarios/*.json"))
    with tempfile.TemporaryDirectory() as name:
        folder = pathlib.Path(name)
        runs: list[list[Any]] = [
            ["check", flow],
            ["convert", flow, folder / "flow.bpmn"],
            ["test", *scenarios],
            ["export", folder / "company.xlsx"],
            ["import", "--apply", folder / "company.xlsx"],
            ["recover"],
            ["backup", folder / "backup"],
            ["restore", folder / "backup", "--data-dir", folder / "restored"],
        ]
        for words in runs:
            began, settings = time.perf_counter(), server.settings | (empty if words[0] == "restore" else {})
            subprocess.run([options.baton, *words], env=settings, check=True, capture_output=True)
            yield f"baton {words[0]}", (time.perf_counter() - began) * 1000
