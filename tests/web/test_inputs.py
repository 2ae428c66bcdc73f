from datetime import date
from typing import Annotated

import pytest
from django.http import QueryDict
from rest_framework.serializers import BooleanField, CharField, IntegerField

from novaberg_admin.errors import Invalid
from novaberg_admin.web.inputs import UNSET, Input, Unset
from timeline.dates.inputs import Day


class Named(Input):
    name: Annotated[str, CharField()]


class Sample(Named):
    days: Annotated[int, IntegerField(min_value=1)] = 7
    first: Annotated[date | None, Day(), "from"] = None
    sure: Annotated[bool, BooleanField()] = True
    anchor: Annotated[int | Unset | None, IntegerField(allow_null=True)] = UNSET


def test_a_form_and_json_give_the_same_value():
    expected = Sample(name="Anna", first=date(2026, 3, 1))
    assert Sample.read(QueryDict("name=Anna&from=1.3.2026&days=")) == expected
    assert Sample.read({"name": "Anna", "from": "2026-03-01"}) == expected


def test_null_differs_from_leaving_out():
    assert Sample.read({"name": "Anna", "anchor": None}).anchor is None


@pytest.mark.parametrize("data", [{}, {"name": " "}, {"name": None}])
def test_a_refusal_is_a_sentence_about_its_field(data):
    with pytest.raises(Invalid) as refused:
        Sample.read(data)
    assert (refused.value.field, refused.value.message) == ("name", "This must not be empty.")
