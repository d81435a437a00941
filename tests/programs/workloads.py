"""The tournament's workloads, for a policy or for a real client that does the same steps."""

import json
import re
from pathlib import Path
from typing import Any

import yaml  # type: ignore[import]
from harness import PYTHON

WORKLOADS = sorted(Path("../../cases/tournament").glob("*.yaml"))
LIBRARIES = {"octokit": ["node", "octokit_steps.mjs"], "pygithub": [PYTHON, "pygithub_steps.py"]}
REPOSITORY = "/repos/acme/app"
# A listing is the pages that our client would read of it.
LISTINGS: dict[str, dict[str, Any]] = {
    "read_thread": {"read": 2, "route": "issues.listComments"},
    "list_pull_files": {"read": "1..3", "route": "pulls.listFiles"},
}
REQUESTS = {
    "issues.listComments": ("GET", f"{REPOSITORY}/issues/1/comments?per_page=1"),
    "pulls.listFiles": ("GET", f"{REPOSITORY}/pulls/2/files"),
    "read": ("GET", REPOSITORY),
    "search": ("GET", "/search/issues?q=word"),
    "comment": ("POST", f"{REPOSITORY}/issues/1/comments"),
    "create_issue": ("POST", f"{REPOSITORY}/issues"),
}


def plain(step: dict[str, Any]) -> dict[str, Any]:
    if "repeat" in step:
        return {**step, "steps": [plain(inner) for inner in step["steps"]]}
    return LISTINGS.get(next(iter(step)), step)


def span(value: object) -> list[int]:
    ends = [int(n) * (60 if unit == "m" else 1) for n, unit in re.findall(r"(\d+)([ms]?)", str(value))]
    return [ends[0], ends[-1]]


def for_bot(step: dict[str, Any]) -> dict[str, Any]:
    verb, value = next(iter(step.items()))
    if verb == "work":
        return {"times": [0, 0], "work": span(value)}
    if verb == "repeat":
        return {"times": span(value), "inner": [for_bot(inner) for inner in step["steps"]]}
    return {"times": span(value), "request": REQUESTS[step.get("route", verb)]}


def as_shell(step: dict[str, Any]) -> str:
    if "work" in step:
        least, most = step["work"]
        return f"sleep $(({least} + RANDOM % {most - least + 1}))"
    least, most = step["times"]
    if "inner" in step:
        body = "; ".join(map(as_shell, step["inner"]))
    else:
        method, url = step["request"]
        fields = ' -f "title=$CAO_JOB.$((++writes))" -f "body=$CAO_JOB.$writes"' if method == "POST" else ""
        body = f"gh api --silent '{url}'{fields}"
    return f"for _ in $(seq $(({least} + RANDOM % {most - least + 1}))); do {body}; done"


def real_client(client: str, steps: list[dict[str, Any]]) -> dict[str, Any]:
    if client == "gh":
        return {"command": ["bash", "-ec", "; ".join(map(as_shell, steps))]}
    return {"command": LIBRARIES[client], "env": {"STEPS": json.dumps(steps)}}


def scenario_of(workload: Path, *, policy: str = "", client: str = "") -> Any:
    scenario = yaml.safe_load(workload.read_text())
    (fleet,) = scenario["fleets"].values()
    steps = [plain(step) for step in fleet.pop("steps")]
    if "replicas" in fleet:
        fleet["runners"] = fleet.pop("replicas") * fleet.pop("concurrency")
    fleet |= {"steps": steps, "policy": policy} if policy else real_client(client, list(map(for_bot, steps)))
    return scenario
