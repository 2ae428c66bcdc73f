from typing import Annotated, Any, Self

from django.http import QueryDict
from django.utils.translation import gettext as _
from rest_framework.serializers import BooleanField, CharField, IntegerField

from memory.recall.rules import FAN_OUT
from memory.stores.emotions import named
from novaberg_admin.errors import Invalid
from novaberg_admin.web.inputs import Input, without_blanks

LONGEST_QUESTION = 2000

_LIKE = "In place of `q`: a memory whose own vector stands for the question. It needs no Ollama."
_ABOUT = "A long-term or short-term memory. If it isn't recalled, it is the first near miss."


class Mood(CharField):
    def to_internal_value(self, data: Any) -> str:
        emotion = named(super().to_internal_value(data))
        if emotion.is_unknown:
            message = _("She knows no emotion “%(name)s”. Try “freude”, or leave it out.")
            raise Invalid(message % {"name": emotion.name}, field="emotion")
        return emotion.name


class Question(Input):
    q: Annotated[str, CharField(max_length=LONGEST_QUESTION, help_text="What the user says.")] = ""
    like: Annotated[str, CharField(max_length=100, help_text=_LIKE)] = ""
    about: Annotated[str, CharField(max_length=100, help_text=_ABOUT)] = ""
    hops: Annotated[int, IntegerField(min_value=0, max_value=len(FAN_OUT))] = 1
    emotion: Annotated[str, Mood(max_length=100, help_text="Her mood.")] = "neutral"

    @classmethod
    def read(cls, data: QueryDict) -> Self:
        return super().read(without_blanks(data))


class SearchOptions(Input):
    limit: Annotated[int, IntegerField(min_value=1, max_value=100)] = 50
    words_only: Annotated[bool, BooleanField(help_text="Don't wait for Ollama.")] = False
