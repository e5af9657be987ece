"""A quick slice of the weeks that `make bench ONLY=planner` judges against CP-SAT."""

import os

import pytest

from tests.support.seeded_weeks import SOLVER, judged


def test_it_keeps_the_dates_that_the_solver_can_and_moves_few_blocks(viewer):
    if not SOLVER.exists():
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("The solver is not installed: `make test` installs it.")
    possible = [each for each in judged(range(14)) if each.solver["canKeepAll"]]
    assert len(possible) >= 10
    assert [each.seed for each in possible if not each.keeps_all] == []
    fewest = sum(each.solver["fewestMoves"] for each in possible)
    assert 0 < fewest <= sum(each.moves for each in possible) <= 1.25 * fewest
