from collections.abc import Sequence
from typing import Annotated

from rest_framework.serializers import DictField, IntegerField

from memory.binding.serializers import RefList
from memory.entities.serializers import DryRun
from memory.stores.refs import by_store
from novaberg_admin.errors import Invalid
from novaberg_admin.web.api import WrittenSerializer


class ForgetInput(DryRun):
    keep: Annotated[Sequence[str], RefList(help_text="The memories that stay.")] = ()

    def __post_init__(self) -> None:
        try:
            by_store(self.keep)
        except Invalid as refusal:
            raise Invalid(refusal.message, field="keep") from None


class ForgottenSerializer(WrittenSerializer):
    remains = DictField(
        child=IntegerField(),
        help_text="What still tells of the person: rows by store, `entity`, `turns` and `journal`.",
    )
