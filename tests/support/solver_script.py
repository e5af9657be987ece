"""Solves weeks with CP-SAT, in the solver's own venv: a line of JSON in, and a line out.

It may cut work into single quarter hours, so it finds every way of keeping the due dates.
"""

import json
import sys

from ortools.sat.python import cp_model

# In CP-SAT's deterministic units, so that a busy machine gives the same answers.
MOST_EFFORT = 20


def solve(week):
    """`fewestMoves` is a lower bound, unless `isOptimal`."""
    model, tasks = cp_model.CpModel(), week["tasks"]
    uses = [{quarter: model.new_bool_var("") for quarter in task["allowed"]} for task in tasks]
    for task, used in zip(tasks, uses, strict=True):
        model.add(sum(used.values()) == task["size"])
    for quarter in set().union(*uses):
        model.add_at_most_one(used[quarter] for used in uses if quarter in used)
    for first, end, room in week["caps"]:
        model.add(sum(it for used in uses for at, it in used.items() if first <= at < end) <= room)
    for task, used in zip(tasks, uses, strict=True):
        for earlier in task["waitsFor"]:
            _in_order(model, tasks[earlier], uses[earlier], task, used)
    stays = []
    for task, used in zip(tasks, uses, strict=True):
        for block in task["movable"]:
            stays.append(stay := model.new_bool_var(""))
            for quarter in block:
                model.add(stay <= used.get(quarter, 0))
    model.minimize(len(stays) - sum(stays))
    solver = cp_model.CpSolver()
    solver.parameters.num_workers, solver.parameters.linearization_level = 1, 2
    solver.parameters.max_deterministic_time = MOST_EFFORT
    status = solver.solve(model)
    return {
        "canKeepAll": {cp_model.INFEASIBLE: False, cp_model.UNKNOWN: None}.get(status, True),
        "isOptimal": status == cp_model.OPTIMAL,
        "fewestMoves": round(solver.best_objective_bound),
    }


def _in_order(model, earlier, earlier_uses, later, later_uses):
    """The later task may have begun by a quarter only if the earlier has nothing there or after."""
    begun = 0
    for quarter in sorted({*earlier_uses, *later_uses, *earlier["pinned"], *later["pinned"]}):
        before, begun = begun, model.new_bool_var("")
        model.add(begun >= before)
        model.add(begun >= (1 if quarter in later["pinned"] else later_uses.get(quarter, 0)))
        model.add(
            begun + (1 if quarter in earlier["pinned"] else earlier_uses.get(quarter, 0)) <= 1
        )


if __name__ == "__main__":
    for line in sys.stdin:
        print(json.dumps(solve(json.loads(line))), flush=True)
