"""From `store:id` to rows. A short-term entry and the node made from it are one memory."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable

from django.db.models import Q
from django.utils.translation import gettext as _

from memory.stores import codec
from memory.stores.copies import load_twins
from memory.stores.declared import LONG_TERM, SHORT_TERM
from memory.stores.models import Node, ShortTermEntry
from novaberg_admin.access.grants import Access
from novaberg_admin.carriers import Carrier
from novaberg_admin.errors import Invalid, Missing
from novaberg_admin.journal.draft import MOST_ROWS, Draft
from novaberg_admin.journal.tables import tables
from novaberg_admin.journal.values import Key

MOST_REFS = MOST_ROWS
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


def locate(
    draft: Draft, refs: Collection[str], leave_out: bool = False
) -> dict[Carrier, list[Key]]:
    """The rows that a write to these memories must reach: twins both, a promoted entry's node.

    One that is gone refuses the change, unless it may be left out.
    """
    if not refs:
        raise Invalid(_("Select at least one memory."), field="refs")
    draft.require_room(len(refs))
    wanted = by_store(refs)
    numbers = wanted.pop(SHORT_TERM, set())
    rows: dict[Carrier, set[Key]] = defaultdict(set)
    gone: dict[Carrier, set[int]] = {}
    for carrier, ids in wanted.items():
        found = carrier.rows(draft.access).filter(pk__in=ids)
        rows[carrier] = set(found.values_list("pk", flat=True))
        gone[carrier] = ids - rows[carrier]
    asked = short_term_keys(draft.access, numbers) if numbers else {}
    nodes = Node.objects.of(draft.access).filter(
        Q(pk__in=rows[LONG_TERM]) | Q(source_key__in=asked)
    )
    sources = dict(nodes.values_list("source_key", "pk"))
    alive = SHORT_TERM.load(draft, asked) | load_twins(draft, list(filter(codec.is_key, sources)))
    entries = ShortTermEntry.objects.of(draft.access).filter(key__in=alive)
    rows[SHORT_TERM] = set(entries.values_list("key", flat=True))
    rows[LONG_TERM].update(sources.values())
    gone[SHORT_TERM] = {asked[key] for key in asked.keys() - rows[SHORT_TERM] - sources.keys()}
    for carrier, ids in gone.items():
        if ids and not leave_out:
            raise missing(carrier, min(ids))
        draft.leave_out(carrier, sorted(ids), _("It has expired, or no longer exists."))
    for key in rows[SHORT_TERM] & sources.keys():
        draft.copies[SHORT_TERM.name, key] = LONG_TERM.name, str(sources[key])
    return {carrier: sorted(keys) for carrier, keys in rows.items() if keys}


def missing(carrier: Carrier, number: int) -> Missing:
    message = _("There is no memory %(ref)s in this pair.")
    if carrier is SHORT_TERM:
        message = _("The short-term entry %(ref)s has expired, or isn't in this pair.")
    return Missing(message % {"ref": f"{carrier.name}:{number}"}, field="refs")
