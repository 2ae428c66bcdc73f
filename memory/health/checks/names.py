"""Entities that are probably one."""

from collections import Counter
from collections.abc import Iterator, Sequence

from django.utils.translation import gettext, gettext_noop
from django.utils.translation import gettext_lazy as _

from memory.entities.actions import merge_entities
from memory.entities.collisions import collisions
from memory.entities.duplicates import duplicates
from memory.entities.likeness import Reason
from memory.entities.tables import ENTITIES
from memory.health.findings import Check, Finding, Repair
from memory.stores.models import Alias, Entity, Fact
from memory.stores.relations import is_single_valued
from novaberg_admin.access.grants import Access
from novaberg_admin.journal.draft import Draft
from novaberg_admin.language.folding import match_key

_MERGE = _("Merge again")


def _duplicates(access: Access) -> Iterator[Finding]:
    for first, second, reason in duplicates(access):
        yield Finding(ENTITIES, second, second, reason.label, detail=first)


def _returned(access: Access) -> Iterator[Finding]:
    if not (pairs := [pair.ids for pair in duplicates(access) if pair.reason == Reason.ALIAS]):
        return
    ids = {pk for pair in pairs for pk in pair}
    aliases = Alias.objects.of(access).filter(entity_id__in=ids, active=True)
    merges = {
        (alias.entity_id, match_key(alias.name)): alias.merged_from_id
        for alias in aliases.filter(merged_from_id__isnull=False).order_by("pk")
    }
    entities = Entity.objects.of_user(access.user_id).in_bulk({*ids, *merges.values()})
    facts = Fact.objects.of(access).filter(subject_id__in=ids, active=True)
    may_collide = {fact.subject_id for fact in facts if is_single_valued(fact)}
    appearances = Counter(pk for pair in pairs for pk in pair)
    for target, returned in ((entities[first], entities[second]) for first, second in pairs):
        if former := entities.get(merges.get((target.pk, match_key(returned.name)))):
            is_new = bool(former.invalid_at and returned.written_at >= former.invalid_at)
            parties = {"entities": [target.pk, returned.pk], "target": target.pk}
            yield Finding(
                ENTITIES,
                returned.pk,
                returned.pk,
                gettext("This name was merged into “%(name)s”.") % {"name": target.name},
                _MERGE,
                certain=is_new and appearances[returned.pk] == 1 and returned.pk not in may_collide,
                detail=target.pk,
                data=target.pk,
                dialog=access.url("entities-merge", query=parties),
            )


def _merge_again(draft: Draft, findings: Sequence[Finding]) -> None:
    for finding in findings:
        parties = {finding.key, finding.data}
        if Entity.objects.of(draft.access).filter(pk__in=parties, active=False).exists():
            reason = gettext("It or its target has just been merged into another entity.")
            draft.leave_out(ENTITIES, [finding.key], reason)
        elif not all(collision.agree for collision in collisions(draft.access, parties)):
            reason = gettext("Its facts collide with its target's. Merge it by itself, to choose.")
            draft.leave_out(ENTITIES, [finding.key], reason)
        else:
            merge_entities.within(draft, finding.data, [finding.key])


DUPLICATES = Check(
    name="duplicate-entities",
    title=_("Likely duplicate entities"),
    explanation=_("They split a bundle, and with two of one name Novaberg binds neither."),
    find=_duplicates,
    page="duplicates",
)
RETURNED = Check(
    name="returned-aliases",
    title=_("Merged names that are back"),
    explanation=_("Novaberg knows no aliases, and creates a merged name again when it is said."),
    find=_returned,
    repair=Repair(gettext_noop("Merged returned names"), _merge_again),
)
