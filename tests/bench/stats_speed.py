"""The time that statistics and the report take, for a simulated match and for one ten times as long.

python -m tests.bench.stats_speed MATCH

MATCH is a folder that `tests.bench.stats --keep` has left. Its 15 frames a second are doubled.
"""

import json
import resource
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

import referee

WORK = """
import sys, referee
from referee.stats.saving import save_statistics
match = referee.Match.open(sys.argv[1])
save_statistics(match)
match.export(sys.argv[1] + "/report.html")
"""


def repeated(match, copies, folder):
    shutil.copytree(match.folder, folder)
    length, rng = match.summary.duration + 1, np.random.default_rng(0)
    for name in ("tracks.csv", "obstacles.csv"):
        rows = pd.read_csv(match.folder / name, dtype={"player": "Int64"})
        x, y = (rows[["x", "y"]] + rng.normal(0, 0.01, (len(rows), 2))).to_numpy().T
        rows = pd.concat([rows, rows.assign(time=rows.time + 1 / 30, x=x, y=y)]).sort_values(
            "time", kind="stable"
        )
        for copy in range(copies):
            later = rows.assign(time=rows.time + copy * length, id=rows.id + copy * rows.id.max()).round(3)
            later.to_csv(folder / name, mode="a" if copy else "w", header=not copy, index=False)
    with (folder / "actions.jsonl").open("w") as file:
        for copy in range(copies):
            for action in map(json.loads, (match.folder / "actions.jsonl").read_text().splitlines()):
                for entry, key in (
                    (action, "time"),
                    *((action.get("call", {}), key) for key in ("time", "decided")),
                ):
                    entry[key] = entry.get(key, 0) + copy * length
                if "index" in action:
                    action["index"] += copy * len(match.calls)
                print(json.dumps(action), file=file)
    referee.Match.open(folder).note(duration=copies * length)


def main():
    match = referee.Match.open(sys.argv[1])
    for copies in (1, 10):
        with tempfile.TemporaryDirectory() as scratch:
            repeated(match, copies, folder := Path(scratch) / "match")
            before = resource.getrusage(resource.RUSAGE_CHILDREN)
            subprocess.run([sys.executable, "-c", WORK, folder], check=True)
            after, minutes = (
                resource.getrusage(resource.RUSAGE_CHILDREN),
                copies * match.summary.duration / 60,
            )
            seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
            print(
                f"{minutes:.0f} minutes: {seconds:.1f} s of CPU time, at most {after.ru_maxrss / 1e3:.0f} MB"
            )


if __name__ == "__main__":
    main()
