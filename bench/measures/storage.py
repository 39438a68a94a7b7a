"""Throwaway databases on loopback."""

import contextlib
import glob
import os
import pathlib
import shutil
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator

from .api import Figures

POSTGRES = "-c shared_buffers=2GB -c max_wal_size=8GB -c shared_preload_libraries=pg_stat_statements -c listen_addresses=127.0.0.1"


class Postgres:
    """With fsync and synchronous commit on."""

    def __enter__(self) -> "Postgres":
        self.tools = sorted(glob.glob("/usr/lib/postgresql/*/bin"))[-1]
        self.folder, self.port = tempfile.mkdtemp(), free_port()
        self.owner = "postgres" if os.geteuid() == 0 else None
        if self.owner:
            shutil.chown(self.folder, self.owner)
        self.tool("initdb", "-A", "trust", "-U", "postgres", "-E", "UTF8", "-D", "data")
        self.tool("pg_ctl", "-D", "data", "-l", "log", "-w", "-o", f"-p {self.port} -k {self.folder} {POSTGRES}", "start")
        self.sql("create extension pg_stat_statements")
        address = f"127.0.0.1:{self.port}/postgres"
        self.settings = {"BATON_DATABASE_URL": f"postgres://postgres@{address}", "SPRING_DATASOURCE_URL": f"jdbc:postgresql://{address}"}
        return self

    def __exit__(self, *_: object) -> None:
        self.tool("pg_ctl", "-D", "data", "-m", "immediate", "stop")
        shutil.rmtree(self.folder)

    def tool(self, name: str, *words: str) -> str:
        return subprocess.check_output([f"{self.tools}/{name}", *words], user=self.owner, cwd=self.folder, text=True)

    def sql(self, text: str) -> str:
        return self.tool("psql", "-h", "127.0.0.1", "-p", str(self.port), "-U", "postgres", "-Atc", text)

    def tidy(self) -> None:
        self.sql("vacuum analyze")

    def counters(self) -> Figures:
        parent = pathlib.Path(self.folder, "data/postmaster.pid").read_text().split()[0]
        children = subprocess.check_output(["pgrep", "-P", parent], text=True).split()
        return {
            "postgres_cpu_ms": sum(map(cpu_ms, [parent, *children])),
            "statements": float(self.sql("select sum(calls) from pg_stat_statements")),
            "wal_bytes": float(self.sql("select pg_current_wal_lsn() - '0/0'")),
        }


class Sqlite(contextlib.AbstractContextManager["Sqlite"]):
    """Baton's default: the file in its data folder."""

    settings: dict[str, str] = {}

    def __exit__(self, *_: object) -> None:
        pass

    def tidy(self) -> None:
        pass

    def counters(self) -> Figures:
        return {}


Database = Postgres | Sqlite


@contextlib.contextmanager
def redis() -> Iterator[dict[str, str]]:
    """Yields the setting that points Baton at it."""
    port = free_port()
    with subprocess.Popen(["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""], stdout=subprocess.DEVNULL) as process:
        try:
            while not listening(port) and process.poll() is None:
                time.sleep(0.01)
            yield {"BATON_REDIS_URL": f"redis://127.0.0.1:{port}"}
        finally:
            process.kill()


def cpu_ms(pid: int | str) -> float:
    """Used by a process and its finished children."""
    try:
        fields = pathlib.Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    except (FileNotFoundError, ProcessLookupError):
        return 0
    return sum(map(int, fields[11:15])) * 1000 / os.sysconf("SC_CLK_TCK")


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
