"""Schemathesis sends every operation of the API what its schema allows, and what it does not."""

from collections import Counter

import schemathesis
from django.core.wsgi import get_wsgi_application
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st
from pydantic.alias_generators import to_camel
from schemathesis import GenerationMode

from tests.access.owned import fill
from tests.faults.fuzzing import FACTOR, SEED
from tests.support.users import token_for

rounds = settings(
    max_examples=3 * FACTOR,
    database=None,
    deadline=None,
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
)


def cases_of(operation):
    # Working out what a schema forbids is slow, so the quick run leaves that to test_fields.py.
    modes = list(GenerationMode) if FACTOR > 1 else [GenerationMode.POSITIVE]
    cases = []

    @seed(SEED)
    @rounds
    @given(st.one_of([operation.as_strategy(generation_mode=mode) for mode in modes]))
    def gather(case):
        cases.append(case)

    gather()
    return cases


def with_real_ids(chance, fields, ids):
    """A made-up id gets no further than a 404."""
    if not isinstance(fields, dict):
        return fields
    real = {name: ids[name] for name in fields if name in ids and chance.random() < 0.9}
    return fields | real


def test_no_operation_answers_500(viewer, chance, errors):
    ids = {name: str(value) for name, value in fill(viewer).items()}
    ids |= {to_camel(name): value for name, value in ids.items()}
    headers = {"Authorization": f"Bearer {token_for(viewer)}"}
    schema = schemathesis.openapi.from_wsgi("/api/v1/openapi.json", get_wsgi_application())
    operations = [result.ok() for result in schema.get_all_operations()]
    # Deletions come last, and those of parts before those of their wholes.
    operations.sort(key=lambda it: (it.method == "delete", "calendars" in it.path, -len(it.path)))
    statuses = Counter()

    for operation in operations:
        for case in cases_of(operation):
            case.path_parameters = with_real_ids(chance, case.path_parameters, ids)
            case.path_parameters["userId"] = "me"
            case.query = with_real_ids(chance, case.query, ids)
            case.body = with_real_ids(chance, case.body, ids)
            with errors.trying((operation.label, case.path_parameters, case.query, case.body)):
                statuses[case.call(headers=headers).status_code] += 1

    print(f"{len(operations)} operations answered {dict(statuses)}")
    assert max(statuses) < 500
    assert statuses[200] + statuses[201] > statuses.total() / 5
