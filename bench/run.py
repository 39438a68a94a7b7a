#!/usr/bin/env python3
"""Measures Baton, and Flowable and Operaton beside it. Prints a line of JSON for each result. See README.md."""

import argparse
import json
import sys

sys.dont_write_bytecode = True

from measures import approvals, automation, checker, directory, everything, insights, limits, lists, vote  # noqa: E402
from measures.servers import build  # noqa: E402

BESIDE_PEERS = {"approvals": approvals.on_postgres, "inbox": lists.inbox}
BATON_ALONE = {
    "worklists": lists.worklists,
    "sqlite": approvals.on_sqlite,
    "cluster": approvals.in_a_cluster,
    "browsers": approvals.with_browsers,
    "directory": directory.large_company,
    "vote": vote.all_at_once,
    "checker": checker.large_flows,
    "insights": insights.pages,
    "insights-cost": insights.cost,
    "timers": automation.timers,
    "jobs": automation.hand_over,
    "limits": limits.at_and_past,
    "everything": everything.routes_and_commands,
}


def main() -> None:
    measures = BESIDE_PEERS | BATON_ALONE
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("systems", nargs="*", default=["baton"], help="baton, flowable, operaton; baton unless given")
    parser.add_argument("--baton", default="target/release/baton")
    parser.add_argument("--java", default="java")
    parser.add_argument("--warm-up", type=int, default=300, help="seconds that a peer's JVM gets")
    parser.add_argument("--seconds", type=int, default=20, help="of each of three measured runs")
    parser.add_argument("--open-items", type=int, nargs="+", help="the sizes for inbox and worklists")
    parser.add_argument("--sqlite", action="store_true", help="for worklists, vote, directory, timers, insights and everything")
    parser.add_argument("--cases", type=int, default=1_000_000, help="for insights")
    parser.add_argument("--timers", type=int, default=100_000, help="how many fall due at once")
    options = parser.parse_args()
    known = {"baton", "flowable", "operaton"} if options.measure in BESIDE_PEERS else {"baton"}
    if not known.issuperset(options.systems):
        parser.error(f"{options.measure} measures only {', '.join(sorted(known))}")
    for system in options.systems:
        build(system)
        for figures in measures[options.measure](system, options):
            rounded = {k: round(v, 3) if isinstance(v, float) else v for k, v in figures.items()}
            print(json.dumps({"system": system, "measure": options.measure} | rounded), flush=True)


if __name__ == "__main__":
    main()
