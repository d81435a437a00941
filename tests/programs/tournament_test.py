"""Real clients behind the proxy against tuned Octokit, on the tournament."""

import unittest

from harness import run
from workloads import WORKLOADS, scenario_of

ONE_SEED = ("--seed", "1", "--no-capacity")


class TournamentTest(unittest.TestCase):
    def check(self, client: str) -> None:
        refusals = peers_refusals = 0
        for workload in WORKLOADS:
            peer = run(scenario_of(workload, policy="octokit-tuned"), *ONE_SEED)["metrics"]
            result = run(scenario_of(workload, client=client), *ONE_SEED, "--set", "fleets.*.via=proxy")
            ours = result["metrics"]
            figures = [(side["requests"]["refused"], round(side["finished_at"])) for side in (ours, peer)]
            print(workload.stem, client, "refusals and seconds: {} against {}".format(*figures), flush=True)
            is_hidden = workload.stem == "hidden-limits"
            with self.subTest(workload.stem):
                self.assertTrue(result["healthy"], ours)
                if peer["jobs"]["failed"] == 0:
                    allowed = 1.25 if is_hidden else 1.1
                    self.assertLessEqual(ours["finished_at"], allowed * peer["finished_at"])
                if is_hidden:
                    self.assertLessEqual(ours["requests"]["refused"], peer["requests"]["refused"] / 4)
            refusals += 0 if is_hidden else ours["requests"]["refused"]
            peers_refusals += 0 if is_hidden else peer["requests"]["refused"]
        self.assertLess(refusals, peers_refusals / 100)

    def test_octokit(self) -> None:
        self.check("octokit")

    def test_pygithub(self) -> None:
        self.check("pygithub")

    def test_gh(self) -> None:
        self.check("gh")


if __name__ == "__main__":
    unittest.main()
