"""From `store:id` to rows. A short-term entry and the node made from it are one memory."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from contextlib import suppress

from django.utils.translation import gettext as _

from memory.stores import codec
from memory.stores.declared import LONG_TERM, SHORT_TERM
from memory.stores.models import Node, ShortTermEntry
from novaberg_admin.access.grants import Access
from novaberg_admin.carriers import Carrier
from novaberg_admin.errors import Invalid, Missing, Unavailable
from novaberg_admin.journal.draft import Draft
from novaberg_admin.journal.tables import Key, tables

MOST_REFS = 10_000
_REF = re.compile(r"([a-z]+):([0-9]{1,18})")


def parse(ref: str) -> tuple[Carrier, int]:
    match = _REF.fullmatch(ref.strip().lower())
    if not match or not isinstance(carrier := tables.get(match[1]), Carrier):
        message = _("“%(ref)s” isn't a reference such as lzg:12.") % {"ref": ref[:40]}
        raise Invalid(message, field="refs")
    return carrier, int(match[2])


def is_ref(text: str) -> bool:
    match = _REF.fullmatch(text)
    return bool(match and isinstance(tables.get(match[1]), Carrier))


def by_store(refs: Iterable[str]) -> dict[Carrier, set[int]]:
    ids: dict[Carrier, set[int]] = defaultdict(set)
    for carrier, number in map(parse, refs):
        ids[carrier].add(number)
    return dict(ids)


def short_term_keys(access: Access, numbers: Collection[int]) -> dict[str, int]:
    """The key of each entry, be its hash still there or not."""
    keys = {number: codec.key_of(access.user_id, access.character_id, number) for number in numbers}
    keys |= ShortTermEntry.objects.of(access).filter(id__in=numbers).values_list("id", "key")
    return {key: number for number, key in keys.items()}


def locate(draft: Draft, refs: Collection[str]) -> dict[Carrier, list[Key]]:
    """The rows that a write to these memories must reach: twins both, a promoted entry's node."""
    if not refs:
        raise Invalid(_("Select at least one memory."), field="refs")
    if len(refs) > MOST_REFS:
        message = _("One change can take up to %(most)d memories.") % {"most": MOST_REFS}
        raise Invalid(message, field="refs")
    wanted = by_store(refs)
    numbers = wanted.pop(SHORT_TERM, set())
    for carrier, ids in wanted.items():
        found = carrier.rows(draft.access).filter(pk__in=ids).values_list("pk", flat=True)
        if absent := ids - set(found):
            raise missing(carrier, min(absent))
    rows: dict[Carrier, set[Key]] = defaultdict(set, wanted)
    if numbers:
        keys = short_term_keys(draft.access, numbers)
        rows[SHORT_TERM] = _alive(draft, keys)
        nodes = Node.objects.of(draft.access).filter(source_key__in=keys)
        promoted = dict(nodes.values_list("source_key", "pk"))
        if expired := keys.keys() - rows[SHORT_TERM] - promoted.keys():
            raise missing(SHORT_TERM, keys[min(expired)])
        rows[LONG_TERM] = rows[LONG_TERM] | set(promoted.values())
    if node_ids := wanted.get(LONG_TERM):
        nodes = Node.objects.of(draft.access).filter(pk__in=node_ids)
        sources = [key for key in nodes.values_list("source_key", flat=True) if codec.is_key(key)]
        # A node outlives its twin, so it stays writable while Redis is away.
        with suppress(Unavailable):
            rows[SHORT_TERM] |= _alive(draft, sources)
    return {carrier: sorted(keys) for carrier, keys in rows.items() if keys}


def missing(carrier: Carrier, number: int) -> Missing:
    message = _("There is no memory %(ref)s in this pair.")
    if carrier is SHORT_TERM:
        message = _("The short-term entry %(ref)s has expired, or isn't in this pair.")
    return Missing(message % {"ref": f"{carrier.name}:{number}"}, field="refs")


def _alive(draft: Draft, keys: Collection[str]) -> set[str]:
    SHORT_TERM.load(draft, keys)
    alive = [key for key in keys if draft.seen_outside[key]]
    entries = ShortTermEntry.objects.of(draft.access).filter(key__in=alive)
    return set(entries.values_list("key", flat=True))
