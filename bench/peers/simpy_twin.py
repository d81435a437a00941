"""The hold and fleet workloads on SimPy. Prints its results in Google Benchmark's JSON form.

The fleet is that of scenarios/fleet.yaml. It checks only the two limits that bind there, so it does a little
less for each request than cao-sim does.
"""

import gc
import json
import random
import time
from collections import deque
from collections.abc import Callable, Generator
from email.utils import formatdate, parsedate_to_datetime
from functools import cache
from typing import NamedTuple

import simpy

Process = Generator[simpy.Event, None, None]
Result = dict[str, str | float]

EPOCH = 1_800_000_000
HOUR = 3600
RUNNERS = 500
LATENCY = 0.2
ATTEMPTS = 4
QUOTA = 5000
REFUSAL = (
    "You have exceeded a secondary rate limit and have been temporarily blocked from content creation. "
    "Please retry your request again later."
)


class Reply(NamedTuple):
    refused: bool
    date: float
    remaining: int
    reset: float


class Server:
    def __init__(self) -> None:
        self.windows: list[tuple[deque[float], int, int]] = [(deque(), 80, 60), (deque(), 500, HOUR)]
        self.used = 0
        self.reset = 0.0
        self.sent = 0
        self.refused = 0

    def judge(self, now: float) -> Reply:
        self.sent += 1
        if now >= self.reset:
            self.used, self.reset = 0, now + HOUR
        for expiries, limit, _ in self.windows:
            while expiries and expiries[0] <= now:
                expiries.popleft()
            if len(expiries) >= limit:
                self.refused += 1
                return Reply(True, now, QUOTA - self.used, self.reset)
        for expiries, _, length in self.windows:
            expiries.append(now + length)
        self.used += 1
        return Reply(False, now, QUOTA - self.used, self.reset)


Post = Callable[[Server, float], Reply]


def write_refusal() -> str:
    return json.dumps(
        {"message": REFUSAL, "documentation_url": "https://docs.github.com/rest", "status": "403"}
    )


def is_limit(body: str) -> bool:
    return "secondary rate" in json.loads(body)["message"].lower()


def post_as_text(refusal: Callable[[], str], names_limit: Callable[[str], bool]) -> Post:
    """Like cao-sim, it writes and parses every reply's headers, and reads a body only if it is a refusal."""

    def post(server: Server, now: float) -> Reply:
        reply = server.judge(now)
        head = (
            f"date: {formatdate(EPOCH + reply.date, usegmt=True)}\r\n"
            "content-type: application/json; charset=utf-8\r\n"
            f"x-ratelimit-limit: {QUOTA}\r\n"
            f"x-ratelimit-remaining: {reply.remaining}\r\n"
            f"x-ratelimit-used: {QUOTA - reply.remaining}\r\n"
            f"x-ratelimit-reset: {int(EPOCH + reply.reset)}\r\n"
            "x-ratelimit-resource: core"
        )
        status, body = (403, refusal()) if reply.refused else (201, json.dumps({"id": server.sent}))

        headers = {
            name.lower(): value for name, value in (line.split(": ", 1) for line in head.split("\r\n"))
        }
        return Reply(
            status == 403 and names_limit(body),
            parsedate_to_datetime(headers["date"]).timestamp(),
            int(headers["x-ratelimit-remaining"]),
            int(headers["x-ratelimit-reset"]),
        )

    return post


def fleet(name: str, post: Post, rounds: int) -> Result:
    env = simpy.Environment()
    server = Server()

    def runner() -> Process:
        for _ in range(rounds):
            yield env.timeout(random.random() * HOUR)
            for attempt in range(1, ATTEMPTS + 1):
                reply = post(server, env.now)
                yield env.timeout(LATENCY)
                if not reply.refused or attempt == ATTEMPTS:
                    break
                advised = reply.reset - reply.date if reply.remaining == 0 else 60
                yield env.timeout(max(advised, 2**attempt) + random.random())

    for _ in range(RUNNERS):
        env.process(runner())
    seconds = cpu_seconds(env.run)
    return {"name": name, "items_per_second": server.sent / seconds, "refused": server.refused / server.sent}


def hold(processes: int, wakes: int = 200_000) -> Result:
    env = simpy.Environment()

    def sleeper() -> Process:
        while True:
            yield env.timeout(random.expovariate(1))

    def step(events: int) -> None:
        for _ in range(events):
            env.step()

    for _ in range(processes):
        env.process(sleeper())
    step(processes)  # Each process's first event only starts it.
    return {"name": f"hold/{processes}", "items_per_second": wakes / cpu_seconds(lambda: step(wakes))}


def cpu_seconds(work: Callable[[], object]) -> float:
    began = time.process_time()
    work()
    return time.process_time() - began


def main() -> None:
    random.seed(1)
    gc.disable()  # The collector would only slow the peer.
    results = [
        fleet("fleet/numbers", Server.judge, 300),
        fleet("fleet/text", post_as_text(write_refusal, is_limit), 100),
        # cao-sim neither builds nor parses a refusal that is the same as the last, so this one does not.
        fleet("fleet/cached_text", post_as_text(cache(write_refusal), cache(is_limit)), 100),
    ]
    results += [hold(processes) for processes in (100, 10_000, 1_000_000)]
    print(json.dumps({"benchmarks": results}))


if __name__ == "__main__":
    main()
