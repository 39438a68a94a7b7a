"""How long analytics, search and filters take over many cases, and what keeping their figures costs."""

import statistics
import time
from argparse import Namespace
from collections.abc import Iterator
from urllib.parse import quote

from .api import Figures, Person
from .approvals import lag
from .servers import fill, load, sample_company, serving
from .storage import Postgres, Sqlite, cpu_ms

PAGES = [
    "overview",
    "overview?days=30",
    "report?flow=expense&days=365",
    "report?flow=purchase&days=30",
    "workload",
    "backlog?of_role=accountant",
    "cases?flow=expense&that=returned&step=accounts",
    "cases?flow=contract&that=stopped",
    "events",
    "events?event=incident",  # there is none, so it looks as far as one request may
]
LISTS = [("admin", "/cases"), ("marco", "/cases"), ("marco", "/worklist/completed")]
SEARCHES = [
    "q=customer",
    "q=alice+expense",
    f"q={quote('客户拜访')}",
    f"q=EXP-{time.gmtime().tm_year - 1}-00042",
    "q=zeppelin",
    "flow=contract",
    "initiator=tom&status=rejected",
    "initiator=noah&flow=seal-use",
    "status=failed",
]
TURNS = 7


def pages(system: str, options: Namespace) -> Iterator[Figures]:
    """Over the sample company's history, as the admin and as a manager who sees two departments."""
    with Sqlite() if options.sqlite else Postgres() as database, sample_company(database, options, options.cases) as server:
        admin = Person(server.port, "admin")
        running = admin.call("GET", "/insights/backlog?of_role=accountant")[-1]["case"]
        asked = [(name, f"/insights/{page}") for name in ("admin", "marco") for page in PAGES]
        asked += [(name, f"{path}?{query}") for name, path in LISTS for query in SEARCHES]
        people = {"admin": admin, "marco": Person(server.port, "marco")}
        for name, path in [*asked, ("admin", f"/cases/{running}/likely-finish")]:
            took = [milliseconds(people[name], path) for _ in range(TURNS)]
            yield {"cases": options.cases, "page": f"{name} {path}", "p50_ms": statistics.median(took), "slowest_ms": max(took)}


def milliseconds(person: Person, path: str) -> float:
    began = time.perf_counter()
    person.receive(person.send(person.connect(), "GET", path), parse=False)
    return (time.perf_counter() - began) * 1000


def cost(system: str, options: Namespace) -> Iterator[Figures]:
    """`approvals` on one server, by turns with and without the follower. A follower that is ahead of the feed does nothing."""
    places = {"with": "(select place from followers where name = 'feed')", "without": 2**60}
    with Postgres() as database, serving(system, database, options) as server:
        fill([server], database, 0, 10_000)
        runs: dict[str, list[Figures]] = {name: [] for name in places}
        for name in ["with", "without", "without", "with"] * 2:
            while lag(server):
                time.sleep(0.2)
            database.tidy()
            database.sql(f"update followers set place = {places[name]} where name = 'analytics'")
            counters = lambda: {"server_cpu_ms": cpu_ms(server.pid)} | database.counters()  # noqa: E731
            runs[name].append(load([server], "approve", counters, seconds=options.seconds))
        figures = ["per_second", "server_cpu_ms", "postgres_cpu_ms"]
        medians = {name: {figure: statistics.median(run[figure] for run in own) for figure in figures} for name, own in runs.items()}
        for name, own in medians.items():
            yield {"analytics": name} | own | {"share_of_without": own["per_second"] / medians["without"]["per_second"]}
