"""Just enough of Baton's API to set a measurement up."""

import contextlib
import json
from collections.abc import Iterable
from http.client import HTTPConnection
from typing import Any

# One result, as it is printed.
Figures = dict[str, Any]

PASSWORD = "paper lantern over the bridge"


class Person:
    def __init__(self, port: int, username: str | None = None) -> None:
        self.port, self.cookie = port, ""
        if username:
            self.call("POST", "/session", {"username": username, "password": PASSWORD})

    def call(self, method: str, path: str, body: Any = None) -> Any:
        return self.receive(self.send(self.connect(), method, path, body))

    def connect(self) -> HTTPConnection:
        connection = HTTPConnection("127.0.0.1", self.port, timeout=60)
        connection.connect()
        return connection

    def send(self, connection: HTTPConnection, method: str, path: str, body: Any = None, root: str = "/api/v1") -> HTTPConnection:
        connection.request(method, root + path, body if body is None or isinstance(body, bytes) else json.dumps(body).encode(), {"Cookie": self.cookie})
        return connection

    def receive(self, connection: HTTPConnection, parse: bool = True) -> Any:
        with contextlib.closing(connection):
            response = connection.getresponse()
            text = response.read()
        if response.status >= 300:
            raise RuntimeError(f"Baton answered {response.status}: {text.decode()}")
        self.cookie = response.getheader("Set-Cookie", self.cookie).split(";")[0]
        return json.loads(text or "null") if parse else text

    def hire(self, username: str, roles: Iterable[str] = ()) -> "Person":
        self.call("PUT", f"/users/{username}", {"name": username, "roles": list(roles), "active": True, "password": PASSWORD})
        return Person(self.port, username)

    def publish(self, key: str, steps: list[Any], edges: list[tuple[str, str]], fields: Iterable[Any] = ()) -> None:
        nodes = [{"id": "start", "type": "start"}, *steps, {"id": "end", "type": "end"}]
        form = [{"key": "title", "type": "text", "label": "Title"}, *fields]
        self.call("POST", "/flows", {"format": 1, "key": key, "name": key, "form": form, "nodes": nodes, "edges": [{"from": a, "to": b} for a, b in edges]})

    def lag(self) -> int:
        """How far behind history search, notifications and the like are, in milliseconds."""
        return max((follower["behind_ms"] for follower in self.call("GET", "/operations")["followers"]), default=0)


def healthy(port: int) -> bool:
    with contextlib.suppress(OSError), contextlib.closing(HTTPConnection("127.0.0.1", port, timeout=30)) as connection:
        connection.request("GET", "/healthz")
        return connection.getresponse().status == 200
    return False


# Who sends it, the method, the path and the body.
Request = tuple[Person, str, str, Any]
