"""How long a page of a list takes as the lists grow."""

import contextlib
import datetime
import statistics
import time
from argparse import Namespace
from collections.abc import Iterator

from .api import Figures, Person, Request
from .approvals import lag
from .servers import Server, fill, load, replay, serving
from .storage import Database, Postgres, Sqlite

ROLES = [f"role{n}" for n in range(50)]
FLOWS, BRANCHES, TURNS = 13, 5, 5


def inbox(system: str, options: Namespace) -> Iterator[Figures]:
    """The first page of Pending, while half of all open items are offered to the reader's role."""
    with Postgres() as database, serving(system, database, options) as server:
        held = 0
        for items in options.open_items or [1000, 100_000]:
            held = fill([server], database, held, items)
            load([server], "inbox", clients=1, seconds=10)
            yield {"open_items": held} | load([server], "inbox", clients=1, seconds=10)


def worklists(system: str, options: Namespace) -> Iterator[Figures]:
    """Every list: its first page, a page from its middle, and the counts. The sizes take turns, since a machine's speed drifts."""
    sizes = options.open_items or [1000, 1_000_000]
    with contextlib.ExitStack() as stack:
        for same_page in zip(*[filled(stack, options, items) for items in sizes]):
            turns = [[replay(server, [request], clients=1, rounds=500)["p50_ms"] for _, server, request in same_page] for _ in range(TURNS)]
            took = [statistics.median(times) for times in zip(*turns)]
            yield {"page": same_page[0][0], "times": took[-1] / took[0]} | {f"p50_ms_at_{items}": ms for items, ms in zip(sizes, took)}


def filled(stack: contextlib.ExitStack, options: Namespace, items: int) -> list[tuple[str, Server, Request]]:
    """A server with this many open items. Gives each page's name, the server and the request."""
    database: Database = stack.enter_context(Sqlite()) if options.sqlite else stack.enter_context(Postgres())
    server = stack.enter_context(serving("baton", database, options))
    people, starts = set_up(Person(server.port, "admin"))
    replay(server, starts, rounds=items // BRANCHES, seconds=3600, clients=64)
    middle = datetime.datetime.now(datetime.timezone.utc).strftime("%Y-%m-%dT%H:%M:%S.%fZ")
    replay(server, starts, rounds=items // BRANCHES, seconds=3600, clients=64)
    while lag(server):
        time.sleep(1)
    database.tidy()
    return [(name, server, (reader, "GET", path, None)) for name, reader, path in pages(people, middle)]


def set_up(admin: Person) -> tuple[dict[str, Person], list[Request]]:
    """Every second case stays open with five items, one of them for role0; the others end at once."""
    for role, parent in [("head", None), *((role, "head") for role in ROLES)]:
        admin.call("PUT", f"/roles/{role}", {"name": role, "parent": parent})
    roles = {"one-role": ROLES[:1], "fifty-roles": ROLES, "head": ["head"], "initiator": [], "reader": []}
    people = {name: admin.hire(name, held) for name, held in roles.items()} | {"admin": admin}
    tell = {"id": "tell", "type": "notice", "name": "Tell", "assignees": [{"user": "reader"}]}
    admin.publish("brief", [tell], [("start", "tell"), ("tell", "end")])
    for n in range(FLOWS):
        asked = [ROLES[0], *(ROLES[1 + (n * 4 + branch) % 49] for branch in range(BRANCHES - 1))]
        tasks = [{"id": role, "type": "task", "name": role, "assignees": [{"role": role}]} for role in asked]
        gateways = [{"id": name, "type": "parallel"} for name in ("split", "join")]
        edges = [("start", "split"), *(edge for role in asked for edge in [("split", role), (role, "join")]), ("join", "end")]
        admin.publish(f"wide{n}", tasks + gateways, edges)
    keys = [key for n in range(FLOWS) for key in (f"wide{n}", "brief")]
    return people, [(people["initiator"], "POST", "/cases", {"flow": key, "data": {"title": "Laptops"}}) for key in keys]


def pages(people: dict[str, Person], middle: str) -> Iterator[tuple[str, Person, str]]:
    lists = [("one-role", "pending"), ("fifty-roles", "pending"), ("head", "team"), ("initiator", "submitted"), ("initiator", "completed"), ("reader", "notices")]
    for name, path in [*((name, f"/worklist/{key}") for name, key in lists), ("admin", "/cases")]:
        reader, first = people[name], f"{path}?limit=20"
        deep = f"{first}&after={reader.call('GET', f'{first}&until={middle}')['next']}"
        assert all(len(reader.call("GET", page)["items"]) == 20 for page in (first, deep)), f"{path} is not full"
        yield f"{name} {path} first", reader, first
        yield f"{name} {path} deep", reader, deep
    for name in dict(lists):
        yield f"{name} counts", people[name], "/worklist/counts"
