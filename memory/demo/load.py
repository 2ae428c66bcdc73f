from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from django.conf import settings
from django.contrib.postgres.search import SearchVector
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from memory.demo import conversion, defects, history, recollections
from memory.demo.bulk import Bulk
from memory.demo.conversations import Conversations
from memory.demo.mind import Mind
from memory.demo.plan import DEMO, Plan
from memory.demo.records import add_records
from memory.demo.story import Story
from memory.demo.world import Cast
from memory.stores import hashes
from memory.stores.models import Entity, File, Knowledge, Note
from memory.stores.sync import sync
from novaberg_admin.database import fetch
from novaberg_admin.errors import Conflict
from novaberg_admin.mirror import mirrors

SEARCHED = {
    Entity: ("name", "type", "summary"),
    Note: ("name", "summary"),
    Knowledge: ("topic", "summary"),
    File: ("name", "summary"),
}


def write_demo(plans: Sequence[Plan] = DEMO) -> None:
    with generating(plans, seed=1) as minds:
        defects.plant(*minds)
    history.plant(minds[0])
    conversion.note_imitated()


@contextmanager
def generating(plans: Sequence[Plan], seed: int) -> Iterator[list[Mind]]:
    """Write the planned pairs, and whatever the block adds to them, all or nothing."""
    if not settings.EMBEDDED:
        raise Conflict(_("The demo is never written to an attached Novaberg."))
    with hashes.connected() as client, transaction.atomic():
        # Redis is outside the transaction, so an interrupted load may have left keys.
        for plan in plans:
            for key in client.scan_iter(f"*:{plan.user_id}:{plan.character_id}:*", count=1000):
                client.delete(key)
        bulk = Bulk(client.pipeline(transaction=False))
        yield (minds := _fill(bulk, plans, seed))
        bulk.flush()
        for mind in minds:
            recollections.add(mind)
        bulk.finish()
        for model, names in SEARCHED.items():
            model.objects.update(search_text=SearchVector(*names, config="german"))
    fetch(f"ANALYZE {', '.join(model._meta.db_table for model in mirrors())}")
    sync()


def _fill(bulk: Bulk, plans: Sequence[Plan], seed: int) -> list[Mind]:
    now, minds = timezone.now(), []
    casts: dict[str, Cast] = {}
    for plan in plans:
        story = Story(plan.story, timezone.localdate(now))
        if plan.user_id not in casts:
            casts[plan.user_id] = Cast(bulk, plan, story, now)
        mind = Mind(bulk, plan, story, casts[plan.user_id], now, seed)
        mind.calendar.add_more(mind.random)
        add_records(mind)
        Conversations(mind).hold()
        minds.append(mind)
    return minds
