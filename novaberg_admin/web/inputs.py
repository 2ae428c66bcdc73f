"""Typed input. Pages and the API read it through the same classes."""

from collections.abc import Iterator
from copy import deepcopy
from dataclasses import MISSING, dataclass, fields
from enum import Enum
from functools import cache
from typing import Any, Self, dataclass_transform, get_args, get_type_hints

from django.http import QueryDict
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _
from rest_framework import serializers

from novaberg_admin.errors import Invalid

LARGEST_ID = 2**31 - 1
_LEFT_EMPTY = dict.fromkeys(["required", "blank", "null"], _("This must not be empty."))


class Unset(Enum):
    """A default for where leaving a field out and sending null mean different things."""

    UNSET = "unset"


UNSET = Unset.UNSET


@dataclass_transform(kw_only_default=True, frozen_default=True)
class Input:
    """A frozen dataclass whose fields say how they are read.

        class Snooze(Input):
            days: Annotated[int, IntegerField(min_value=1)] = 7
            first: Annotated[date | None, Day(), "from"] = None

    A field without a default is required. A text after the field is its name in the request.
    Rules across fields go into `__post_init__`, and raise `Invalid`.
    """

    def __init_subclass__(cls) -> None:
        dataclass(frozen=True, kw_only=True)(cls)

    @classmethod
    def read(cls, data: Any) -> Self:
        """From a query, a form or JSON. A refusal names the first field that is wrong."""
        try:
            values = cls._reader(get_language()).run_validation(data)
        except serializers.ValidationError as error:
            raise _refusal(serializers.as_serializer_error(error)) from None
        return cls(**values)

    @classmethod
    @cache
    def schema(cls) -> type[serializers.Serializer[Any]]:
        """For `extend_schema`."""
        hints, declared = get_type_hints(cls, include_extras=True), {}
        for each in fields(cls):  # type: ignore[arg-type]
            _type, field, *other_name = get_args(hints[each.name])
            options = deepcopy(field._kwargs)
            options["error_messages"] = _LEFT_EMPTY | options.get("error_messages", {})
            if isinstance(each.default, int | float | str):
                options["default"] = each.default
            elif each.default is not MISSING or each.default_factory is not MISSING:
                options["required"] = False
            if other_name:
                options["source"] = each.name
            declared[other_name[0] if other_name else each.name] = type(field)(
                *field._args, **options
            )
        return type(cls.__name__, (serializers.Serializer,), declared)

    @classmethod
    @cache
    def _reader(cls, language: str) -> serializers.Serializer[Any]:
        """Kept, as making one copies each field. Its messages stay in their first language."""
        return cls.schema()()


def _refusal(problems: dict[str, Any]) -> Invalid:
    field, problem = next(iter(problems.items()))
    refusal = Invalid(next(_messages(problem)), field=field)
    refusal.extra = problems
    return refusal


class Id(serializers.IntegerField):
    def __init__(self, **options: Any) -> None:
        super().__init__(min_value=0, max_value=LARGEST_ID, **options)


class Choice(serializers.ChoiceField):
    def to_internal_value(self, data: Any) -> Any:
        return super().to_internal_value(str(data).strip().lower())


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
