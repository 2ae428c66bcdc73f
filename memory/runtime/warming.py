"""What a web worker prepares once it is idle, so that no first request has to."""

from pathlib import Path

from django.conf import settings
from django.db.models import Count
from django.template import Engine
from django.template.loader import get_template

from memory.entities.duplicates import duplicates
from memory.meaning import node_bits
from memory.review import queues
from memory.stores.models import Node
from memory.stores.vocabulary import vocabulary
from novaberg_admin.access.grants import Access


def compile_templates() -> None:
    folder = next(iter(Engine.get_default().dirs), settings.PACKAGE / "templates")
    for file in Path(folder).rglob("*.html"):
        get_template(file.relative_to(folder).as_posix())


def read_largest_pairs() -> None:
    if not Node.installed():
        return
    pairs = Node.objects.filter(active=True).values_list("user_id", "character_id")
    largest = pairs.annotate(size=Count("*")).order_by("-size")[: node_bits.MOST_PAIRS]
    for user, character, _size in largest:
        access = Access.of_operator(user, character)
        node_bits.of(access).read_all()
        vocabulary(access)
        duplicates(access)
        queues.counts(access)
