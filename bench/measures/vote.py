"""Two hundred people answer one vote at the same moment."""

import statistics
import time
from argparse import Namespace
from collections.abc import Iterator

from .api import Figures, Person
from .servers import serving
from .storage import Postgres, Sqlite

VOTERS = 200


def all_at_once(system: str, options: Namespace) -> Iterator[Figures]:
    with Sqlite() if options.sqlite else Postgres() as database, serving(system, database, options) as server:
        admin = Person(server.port, "admin")
        admin.call("PUT", "/roles/voter", {"name": "Voter", "parent": None})
        voters = [admin.hire(f"voter{n}", ["voter"]) for n in range(VOTERS)]
        vote = {"id": "vote", "type": "task", "name": "Vote", "mode": "vote", "pass": "100%", "assignees": [{"role": "voter"}]}
        admin.publish("vote", [vote], [("start", "vote"), ("vote", "end")])
        seconds = [hold(admin, voters) for _ in range(5)]
        yield {"voters": VOTERS, "seconds": statistics.median(seconds), "slowest": max(seconds)}


def hold(admin: Person, voters: list[Person]) -> float:
    """Seconds from the first request until the last answer. Any error ends the run."""
    case = admin.call("POST", "/cases", {"flow": "vote"})["id"]
    ready = [(voter, voter.connect(), voter.call("GET", "/worklist/pending")["items"][0]["item"]) for voter in voters]
    began = time.monotonic()
    for voter, connection, item in ready:
        voter.send(connection, "POST", f"/cases/{case}/actions", {"action": "approve", "item": item})
    for voter, connection, _ in ready:
        voter.receive(connection, parse=False)
    seconds = time.monotonic() - began
    assert admin.call("GET", f"/cases/{case}")["status"] == "completed"
    return seconds
