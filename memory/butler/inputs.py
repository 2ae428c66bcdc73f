"""Answers as the API and the pages send them."""

from collections.abc import Sequence
from typing import Annotated

from django.utils.translation import gettext_lazy as _
from rest_framework.serializers import CharField, JSONField, ListField, RegexField

from memory.binding.actions.wording import LONGEST_TEXT
from memory.binding.serializers import MOST_MAGNETS, MagnetsInput, RefList, RefsInput
from memory.butler.actions.answers import Rewording
from memory.butler.actions.decisions import DECIDE
from memory.butler.sure import MOST_ROWS
from novaberg_admin.carriers import Axis
from novaberg_admin.web.inputs import Choice, Id, Input

CONFIRM, RETIRE = "confirm", "retire"
LONGEST_ANSWER = 2000
NONE_SELECTED = dict.fromkeys(["required", "empty"], _("Select at least one memory."))

_ROW = JSONField(
    binary=True, error_messages={"invalid": _("This preview is damaged. Open it again.")}
)


def _keys(allow_empty: bool) -> ListField:
    key = RegexField("^[0-9a-f]{12}$", error_messages={"invalid": _("This names no suggestion.")})
    return ListField(child=key, max_length=MOST_MAGNETS, allow_empty=allow_empty)


class AxesInput(Input):
    axis_names: Annotated[
        Sequence[str],
        ListField(
            child=Choice(list(map(str, Axis))),
            allow_empty=False,
            max_length=2 * len(Axis),
            help_text="By default, all three.",
        ),
        "axes",
    ] = tuple(Axis)

    @property
    def axes(self) -> list[Axis]:
        return list(map(Axis, self.axis_names))


class DecisionInput(RefsInput, AxesInput):
    decision: Annotated[str, Choice(list(DECIDE))]


class RejectionInput(Input):
    ref: Annotated[str, CharField(max_length=40)]
    keys: Annotated[list[str], _keys(allow_empty=False)]


class WordsInput(Input):
    """What a curator has typed on a card."""

    words: Annotated[str, CharField(max_length=LONGEST_ANSWER)] = ""
    """An answer, to add to the memory's text."""
    text: Annotated[str, CharField(max_length=LONGEST_TEXT)] = ""
    """A correction, of the text that read `was`."""
    was: Annotated[str | None, CharField()] = None

    @property
    def rewording(self) -> Rewording:
        return Rewording(self.words, self.text, self.was)


class AnswerInput(MagnetsInput, AxesInput, WordsInput):
    decision: Annotated[str, Choice([CONFIRM, RETIRE, *DECIDE])]
    rejected: Annotated[Sequence[str], _keys(allow_empty=True)] = ()
    seen_anchor: Annotated[int | None, Id()] = None


class PreviewInput(Input):
    run: Annotated[int | None, Id()] = None


class AcceptedInput(Input):
    accepted: Annotated[
        list[object], ListField(child=_ROW, max_length=MOST_ROWS, error_messages=NONE_SELECTED)
    ]
    """Each row's `ref` with its magnets."""
    shown: Annotated[Sequence[str], RefList()] = ()


class RowInput(MagnetsInput):
    ref: Annotated[str, CharField(max_length=40)]
