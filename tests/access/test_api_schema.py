"""The API against its own description, with generated input."""

import pytest
import schemathesis
from django.core.management import call_command
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from knox.models import AuthToken
from schemathesis import GenerationMode
from schemathesis.specs.openapi.checks import response_schema_conformance

from tests.people import signed_in
from tests.urls import populate

EXAMPLES = 10


def test_the_description_is_valid_and_complete(tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", file=str(tmp_path / "api.yaml"))


@pytest.mark.slow
def test_no_input_gives_a_500_or_an_undescribed_answer(site, stores):
    world, boss = populate("Harmlos", shared=True), signed_in("boss", superuser=True)
    headers = {"Authorization": f"Token {AuthToken.objects.create(boss.account)[1]}"}
    schema = schemathesis.openapi.from_url(f"{site}/api/v1/schema/", headers=headers)
    operations = [result.ok() for result in schema.get_all_operations()]
    real = {"user_id": ["meister"], "character_id": ["nova"], "ref": world.refs, "id": world.ids}
    statuses = set()

    def fuzz(operation):
        cases = operation.as_strategy()
        if operation.query or operation.body:
            cases |= operation.as_strategy(GenerationMode.NEGATIVE)

        @settings(max_examples=EXAMPLES, phases=[Phase.generate])
        @given(cases, st.randoms(use_true_random=True))
        def check(case, random):
            # Made-up ids would stop nearly every call at its 404.
            for name in real.keys() & (case.path_parameters or {}).keys():
                case.path_parameters[name] = random.choice(real[name])
            if isinstance(case.body, dict) and "refs" in case.body:
                case.body["refs"] = [random.choice(world.refs)]
            response = case.call(headers=headers)
            assert response.status_code < 500, case.as_curl_command()
            case.validate_response(response, checks=[response_schema_conformance])
            statuses.add(response.status_code)

        check()

    for operation in operations:
        fuzz(operation)
    assert {200, 400} <= statuses
