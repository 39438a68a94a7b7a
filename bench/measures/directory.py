"""A company of 50,000 people: bringing it in, searching it, and changing one person."""

import statistics
import time
from argparse import Namespace
from collections.abc import Callable, Iterator

from .api import Figures, Person
from .servers import serving
from .storage import Postgres, Sqlite

PEOPLE, DEPARTMENTS = 50_000, 500


def large_company(system: str, options: Namespace) -> Iterator[Figures]:
    with Sqlite() if options.sqlite else Postgres() as database, serving(system, database, options) as server:
        yield measure(Person(server.port, "admin"))


def measure(admin: Person) -> Figures:
    departments = (f"d{n},Department {n},{f'd{n // 10}' if n else ''}" for n in range(DEPARTMENTS))
    upload(admin, "\n".join(["Department,Name,Parent", *departments]), apply="true")
    people = people_file(PEOPLE, [f"d{n}" for n in range(DEPARTMENTS)])
    search = lambda: admin.call("GET", "/people?q=son+%E5%91%98%E5%B7%A5+4")  # noqa: E731
    return {
        "people": PEOPLE,
        "preview_seconds": timed(lambda: upload(admin, people, apply="false")),
        "import_seconds": timed(lambda: upload(admin, people, apply="true")),
        "search_ms": 1000 * statistics.median(timed(search) for _ in range(21)),
        "edit_seconds": timed(lambda: admin.call("PUT", "/users/u7", {"name": "Renamed"})),
    }


def people_file(count: int, departments: list[str]) -> str:
    rows = (f"u{n},Person 员工 {n},u{n}@example.com,{departments[n % len(departments)]},{f'u{n // 10}' if n else ''}" for n in range(count))
    return "\n".join(["Username,Name,Email,Department,Manager", *rows])


def upload(admin: Person, text: str, apply: str) -> None:
    report = admin.call("POST", f"/directory/import?apply={apply}", text.encode())
    assert report["added"] == text.count("\n") and not report["errors"], report["errors"][:3]


def timed(work: Callable[[], object]) -> float:
    began = time.monotonic()
    work()
    return time.monotonic() - began
