"""The octokit and pygithub policies against the libraries that they imitate, on the tournament."""

import unittest
from pathlib import Path

from harness import run
from workloads import LIBRARIES, WORKLOADS, scenario_of

FIGURES = ("requests.refused", "finished_at")


class PresetsTest(unittest.TestCase):
    def check(self, workload: Path, library: str) -> None:
        scenario = scenario_of(workload, policy=library)
        # The first seed has the real run's launches, and the median of many evens out the jobs' own draws.
        imitated = [run(scenario, "--seeds", n, "--no-capacity")["across_seeds"] for n in ("1", "20")]
        real = run(scenario_of(workload, client=library), "--seed", "1", "--no-capacity")["across_seeds"]
        for figure in FIGURES:
            got, presets = real[figure]["median"], [result[figure]["median"] for result in imitated]
            print(workload.stem, library, figure, got, "against", presets, flush=True)
            with self.subTest(figure):
                self.assertTrue(any(abs(got - preset) <= 0.1 * preset for preset in presets))

    def test_they_agree_in_refusals_and_time(self) -> None:
        self.assertTrue(WORKLOADS)
        for library in sorted(LIBRARIES, reverse=True):
            for workload in WORKLOADS:
                with self.subTest(workload=workload.stem, library=library):
                    self.check(workload, library)


if __name__ == "__main__":
    unittest.main()
