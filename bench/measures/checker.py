"""How long `baton check` takes on large flows, from start to exit, less the same for a flow of two nodes."""

import json
import subprocess
import tempfile
import time
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from .api import Figures


def large_flows(_system: str, options: Namespace) -> Iterator[Figures]:
    def milliseconds(path: str) -> float:
        runs = []
        for _ in range(7):
            began = time.perf_counter()
            subprocess.run([options.baton, "check", path], check=True, stdout=subprocess.DEVNULL)
            runs.append((time.perf_counter() - began) * 1000)
        return min(runs)

    with tempfile.TemporaryDirectory() as folder:
        files = {"empty": blocks(0, 0, 0), "nodes-500": blocks(83, 2, 2), "parallel-30x10": blocks(1, 30, 10), "nodes-2000": blocks(333, 2, 2)}
        for name, flow in files.items():
            Path(folder, f"{name}.json").write_text(json.dumps(flow))
        exported = [options.baton, "convert", f"{folder}/nodes-2000.json", f"{folder}/nodes-2000.bpmn"]
        subprocess.run(exported, check=True, stdout=subprocess.DEVNULL)
        start_up = milliseconds(f"{folder}/empty.json")
        for name in ["nodes-500.json", "parallel-30x10.json", "nodes-2000.json", "nodes-2000.bpmn"]:
            yield {"file": name, "ms": milliseconds(f"{folder}/{name}") - start_up, "start_up_ms": start_up}


def blocks(count: int, branches: int, steps: int) -> dict[str, Any]:
    """A row of `count` parallel blocks."""
    nodes = [{"id": "n0", "type": "start"}]
    edges: list[dict[str, str]] = []

    def add(sources: list[str], kind: str, **settings: Any) -> str:
        nodes.append({"id": f"n{len(nodes)}", "type": kind} | settings)
        edges.extend({"from": source, "to": nodes[-1]["id"]} for source in sources)
        return nodes[-1]["id"]

    last = "n0"
    for _ in range(count):
        tips = [add([last], "parallel")] * branches
        for _ in range(steps):
            tips = [add([tip], "task", assignees=[{"role": "clerk"}]) for tip in tips]
        last = add(tips, "parallel")
    add([last], "end")
    return {"format": 1, "key": "large", "name": "Large", "nodes": nodes, "edges": edges}
