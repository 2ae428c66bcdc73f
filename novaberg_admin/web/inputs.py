"""Pages and the API read their input through the same serializers."""

from collections.abc import Iterator
from typing import Any

from django.http import QueryDict
from rest_framework import serializers

from novaberg_admin.errors import Invalid

LARGEST_ID = 2**31 - 1
PAGE_SIZE = 50


class Input(serializers.Serializer[None]):
    pass


class Id(serializers.IntegerField):
    def __init__(self, **options: Any) -> None:
        super().__init__(min_value=0, max_value=LARGEST_ID, **options)


class Choice(serializers.ChoiceField):
    def to_internal_value(self, data: Any) -> Any:
        return super().to_internal_value(str(data).strip().lower())


class Day(serializers.DateField):
    def __init__(self, **options: Any) -> None:
        super().__init__(input_formats=["iso-8601", "%d.%m.%Y"], **options)

    def to_internal_value(self, value: Any) -> Any:
        day = super().to_internal_value(value)
        # The first and last days of the calendar have no local midnight.
        return day.replace(year=2) if day.year == 1 else min(day, day.max.replace(year=9998))


class Paging(Input):
    limit = serializers.IntegerField(min_value=1, max_value=500, default=PAGE_SIZE)
    cursor: Any = serializers.CharField(required=False, max_length=200)


class IdPaging(Paging):
    cursor = serializers.IntegerField(required=False, min_value=0, max_value=2**62)


def valid(serializer: type[serializers.Serializer[Any]], data: Any) -> dict[str, Any]:
    """The validated data, or a refusal that names the first wrong field."""
    checked = serializer(data=data)
    if not checked.is_valid():
        field, problem = next(iter(checked.errors.items()))
        refusal = Invalid(f"{field}: {next(_messages(problem))}")
        refusal.extra = dict(checked.errors)
        raise refusal
    return dict(checked.validated_data)


def without_blanks(query: QueryDict) -> QueryDict:
    """A form sends the fields that were left empty too."""
    filled = QueryDict(mutable=True)
    for name, values in query.lists():
        if given := [value for value in values if value.strip()]:
            filled.setlist(name, given)
    return filled


def _messages(problem: Any) -> Iterator[str]:
    if isinstance(problem, str):
        yield problem
    else:
        for part in problem.values() if isinstance(problem, dict) else problem:
            yield from _messages(part)
