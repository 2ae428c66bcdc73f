from collections.abc import Sequence
from typing import Annotated, Any

from rest_framework.serializers import (
    BooleanField,
    CharField,
    ChoiceField,
    ListField,
    Serializer,
)

from memory.binding.serializers import RefList, RefsInput
from memory.claims.verdicts import Verdict
from memory.review.actions import Choice
from memory.stores.refs import parse
from novaberg_admin.errors import Invalid
from novaberg_admin.web import inputs
from novaberg_admin.web.api import WrittenSerializer
from novaberg_admin.web.inputs import Input

FOLD, APART, BOTH, FIRST, SECOND = "fold", "apart", "both", "first", "second"


class RepeatSerializer(Serializer[Any]):
    refs = ListField(child=CharField())


class ContradictionSerializer(RepeatSerializer):
    reason = ChoiceField([each.value for each in Verdict if each is not Verdict.REPEAT])


class FoldedSerializer(WrittenSerializer):
    ref = CharField(help_text="The survivor. A short-term entry may have become long-term.")


class ChoiceInput(RefsInput):
    keep: Annotated[str, CharField(max_length=40)]
    dry_run: Annotated[bool, BooleanField()] = False

    def __post_init__(self) -> None:
        try:
            parse(self.keep)
        except Invalid as refusal:
            raise Invalid(refusal.message, field="keep") from None

    @property
    def choice(self) -> Choice:
        return Choice(self.keep, self.refs)


class CardInput(Input):
    refs: Annotated[Sequence[str], RefList()] = ()


class RepeatAnswer(Input):
    decision: Annotated[str, inputs.Choice([FOLD, APART])] = FOLD
    offered: Annotated[Sequence[str], RefList(allow_empty=False)]
    keep: Annotated[str, CharField(max_length=40)]
    ticked: Annotated[Sequence[str], RefList()] = ()
    seen: Annotated[Sequence[str], RefList()] = ()

    @property
    def choice(self) -> Choice:
        retired = [ref for ref in self.ticked if ref != self.keep]
        return Choice(self.keep, retired, self.offered, self.seen)


class ContradictionAnswer(Input):
    decision: Annotated[str, inputs.Choice([FIRST, SECOND, BOTH])]
    first: Annotated[Sequence[str], RefList(allow_empty=False)]
    second: Annotated[Sequence[str], RefList(allow_empty=False)]
    offered: Annotated[Sequence[str], RefList()] = ()
    seen: Annotated[Sequence[str], RefList()] = ()

    @property
    def choice(self) -> Choice:
        kept, retired = self.first, self.second
        if self.decision == SECOND:
            kept, retired = retired, kept
        return Choice(kept[0], retired, [*kept[1:], *self.offered], self.seen)
