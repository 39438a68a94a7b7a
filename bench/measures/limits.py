"""The largest input that each main limit allows, and one past it, on a server whose memory is capped."""

import contextlib
import io
import json
import pathlib
import re
import resource
import time
import zipfile
from argparse import Namespace
from collections.abc import Iterator
from typing import Any

from .api import Figures, Person
from .directory import people_file, upload
from .servers import serving
from .storage import Sqlite

MEMORY_CAP, MEGABYTE = 2 << 30, 1 << 20
TABLE = {"key": "lines", "type": "table", "columns": [{"key": "price", "type": "money"}, {"key": "twice", "type": "money", "formula": "price * 2"}]}


def at_and_past(system: str, options: Namespace) -> Iterator[Figures]:
    with Sqlite() as database, serving(system, database, options) as server:
        resource.prlimit(server.pid, resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))
        admin, process = Person(server.port, "admin"), pathlib.Path(f"/proc/{server.pid}")
        admin.call("PUT", "/departments/all", {"name": "All"})
        upload(admin, people_file(2, ["all"]), apply="true")
        admin.call("POST", "/flows", in_a_row(1, form=[TABLE, {"key": "text", "type": "long-text"}]))
        for limit, most, path, make in INPUTS:
            for size in (most, most + 1):
                body, connection = make(size), admin.connect()
                (process / "clear_refs").write_text("5")
                began = time.perf_counter()
                with contextlib.closing(connection):
                    with contextlib.suppress(ConnectionError):  # a refusal need not wait for the rest
                        admin.send(connection, "POST", path, body)
                    answer = connection.getresponse()
                    answer.read()
                took, peak = time.perf_counter() - began, re.findall(r"VmHWM:\s*(\d+)", (process / "status").read_text())
                assert answer.status // 100 == (2 if size == most else 4), f"{size} {limit}: {answer.status}"
                yield {"limit": limit, "size": size, "status": answer.status, "seconds": took, "peak_mb": int(peak[0]) // 1024}


def in_a_row(tasks: int, key: str = "row", **more: Any) -> dict[str, Any]:
    task = {"type": "task", "assignees": [{"user": "u1"}], "when": more.pop("when", None)}
    nodes = [{"id": "start", "type": "start"}, *(task | {"id": f"t{n}"} for n in range(tasks)), {"id": "end", "type": "end"}]
    edges = [{"from": a["id"], "to": b["id"]} for a, b in zip(nodes, nodes[1:])]
    return {"format": 1, "key": key, "name": key, "nodes": nodes, "edges": edges} | more


def padded(text: str, size: int) -> bytes:
    return text.encode().ljust(size)


def process(tasks: int) -> str:
    ids = ["start", *(f"t{n}" for n in range(tasks)), "end"]
    steps = "".join(f'<userTask id="{name}"/>' for name in ids[1:-1])
    links = "".join(f'<sequenceFlow id="to-{b}" sourceRef="{a}" targetRef="{b}"/>' for a, b in zip(ids, ids[1:]))
    content = f'<process id="p"><startEvent id="start"/>{steps}<endEvent id="end"/>{links}</process>'
    return f'<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL">{content}</definitions>'


def workbook(megabytes: int) -> bytes:
    """One cell, and blank space that packs to almost nothing."""
    main, links = "http://schemas.openxmlformats.org/spreadsheetml/2006/main", "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    link = '<Relationships><Relationship Id="r" Type="' + links + '/{}" Target="{}"/></Relationships>'
    cell = '<row r="1"><c r="A1" t="inlineStr"><is><t>Username</t></is></c></row>'
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("_rels/.rels", link.format("officeDocument", "xl/workbook.xml"))
        archive.writestr("xl/_rels/workbook.xml.rels", link.format("worksheet", "worksheets/sheet1.xml"))
        archive.writestr("xl/workbook.xml", f'<workbook xmlns="{main}" xmlns:r="{links}"><sheets><sheet name="People" sheetId="1" r:id="r"/></sheets></workbook>')
        archive.writestr("xl/worksheets/sheet1.xml", f'<worksheet xmlns="{main}"><sheetData>{cell}{" " * (megabytes * MEGABYTE - 4096)}</sheetData></worksheet>')
    return packed.getvalue()


# A name, the most that is allowed, where it is sent, and the input of a given size.
INPUTS: list[tuple[str, int, str, Any]] = [
    ("bytes of JSON", 8 * MEGABYTE, "/cases", lambda n: padded(json.dumps({"flow": "row"}), n)),
    ("rows of a table", 2000, "/cases", lambda n: {"flow": "row", "data": {"lines": [{"price": "9.50"}] * n}}),
    ("characters of long text", 50_000, "/cases", lambda n: {"flow": "row", "data": {"text": "审" * n}}),
    ("nodes", 2000, "/flows", lambda n: in_a_row(n - 2, "long")),
    ("fields", 1000, "/flows", lambda n: in_a_row(1, "form", form=[{"key": f"f{at}", "type": "text"} for at in range(n)])),
    ("operators", 200, "/flows", lambda n: in_a_row(1, "sum", when="1 + " * (n - 1) + "1 > 0")),
    ("bytes of BPMN", 16 * MEGABYTE, "/bpmn/import", lambda n: padded(process(1990), n)),
    ("rows of a spreadsheet", 200_000, "/directory/import", lambda n: people_file(n - 1, ["all"]).encode()),
    ("megabytes of a workbook, unpacked", 256, "/directory/import", workbook),
    ("bytes of an attachment", 100 * MEGABYTE, "/files?name=scan.pdf", lambda n: bytes(n)),
]
