"""Standing orders: what was retired with a reason is retired again whenever Novaberg revives it."""

from collections import defaultdict
from collections.abc import Collection, Mapping

from django.conf import settings
from django.db.models import Exists, OuterRef
from django.utils.translation import gettext_lazy as _
from django.utils.translation import gettext_noop, ngettext_lazy

from memory.binding.models import StandingOrder
from memory.stores import refs
from memory.stores.copies import retire_rows
from memory.stores.declared import LONG_TERM, SHORT_TERM
from memory.stores.models import Node, ShortTermEntry, TurnLink
from novaberg_admin.access.grants import EVERYTHING, Access
from novaberg_admin.carriers import Carrier, carriers
from novaberg_admin.jobs.routines import routine
from novaberg_admin.journal.actions import action, consequences
from novaberg_admin.journal.draft import Draft
from novaberg_admin.journal.models import Item
from novaberg_admin.journal.tables import Table, register
from novaberg_admin.journal.values import Key

ORDERS = register(
    Table(name="standing-order", label=_("Stays retired"), model=StandingOrder, is_bookkeeping=True)
)
Rows = Mapping[Carrier, Collection[Key]]


def give(draft: Draft, rows: Rows, reason: str) -> None:
    memories = _identities(draft, rows)
    standing = StandingOrder.objects.of(draft.access).filter(active=True, memory__in=memories)
    ordered = dict(standing.values_list("pk", "memory"))
    draft.update(ORDERS, {pk: {"reason": reason} for pk in ordered})
    new = sorted(memories - set(ordered.values()))
    actor = draft.access.actor
    draft.insert(ORDERS, [StandingOrder(memory=each, reason=reason, actor=actor) for each in new])


def end_for_restored(draft: Draft) -> None:
    """Runs at the end of every change, so an undo that brings a memory back ends its order too."""
    restored = {
        carrier: keys
        for carrier in carriers()
        if (keys := [k for k, (_old, new) in draft.edits_of(carrier).items() if new.get("active")])
    }
    end(draft, restored)


def end(draft: Draft, rows: Rows) -> None:
    if memories := _identities(draft, rows):
        orders = StandingOrder.objects.of_user(draft.access.user_id)
        ended = orders.filter(active=True, memory__in=memories)
        draft.set_active(ORDERS, ended.values_list("pk", flat=True), False, across_pairs=True)


@routine(_("Carrying out standing orders"), every=2)
def carry_out() -> None:
    if settings.READ_ONLY:
        return
    orders = StandingOrder.objects.filter(active=True)
    failure = None
    for user, character, actor in orders.values_list("user_id", "character_id", "actor").distinct():
        access = Access(user, character, actor, EVERYTHING)
        try:
            if _revived(access):
                _retire_again(access)
        except Exception as error:  # The other pairs' orders don't wait for this one.
            failure = error
    if failure:
        raise failure


@action(
    gettext_noop("Retired again by standing order"),
    ngettext_lazy(
        "Retired a memory again by standing order",
        "Retired %(n)d memories again by standing order",
        "n",
    ),
)
def _retire_again(draft: Draft) -> None:
    draft.limit = None
    retire_rows(draft, _revived(draft.access))


consequences.add(_retire_again.label)


def _revived(access: Access) -> Rows:
    """The memories under this curator's orders that the companion can recall again."""
    orders = StandingOrder.objects.of(access).filter(active=True, actor=access.actor)
    nodes = Node.objects.of(access).filter(source_key__in=orders.values("memory"))
    # Novaberg ties an entry to a node only after reviving that, so the entry may come a round late.
    untouched = ShortTermEntry.objects.of(access).filter(
        ~Exists(
            Item.objects.filter(table=SHORT_TERM.name, row=OuterRef("key"), after__active=False)
        ),
        ~Exists(Node.objects.filter(source_key=OuterRef("key"))),
        active=True,
    )
    links = TurnLink.objects.filter(node__in=nodes, short_term_key__in=untouched.values("key"))
    revived: dict[Carrier, set[Key]] = defaultdict(set)
    revived[LONG_TERM].update(nodes.filter(active=True).values_list("pk", flat=True))
    revived[LONG_TERM].update(links.values_list("node", flat=True))
    others = orders.filter(memory__regex=r"^[a-z]+:[0-9]+$").values_list("memory", flat=True)
    for carrier, ids in refs.by_store(filter(refs.is_ref, others)).items():
        active = carrier.rows(access).filter(carrier.active, pk__in=ids)
        revived[carrier].update(active.values_list("pk", flat=True))
    return {carrier: keys for carrier, keys in revived.items() if keys}


def _identities(draft: Draft, rows: Rows) -> set[str]:
    identities: set[str] = set()
    for carrier, keys in rows.items():
        if carrier.lasting_key:
            found = carrier.model.objects.of_user(draft.access.user_id).filter(pk__in=keys)
            identities.update(found.values_list(carrier.lasting_key, flat=True))
        else:
            identities.update(map(carrier.ref, keys))
    return identities
