"""Any sequence of binds, merges, retirements and repairs, undone in reverse, leaves no trace."""

from datetime import date

import pytest
from django.utils.timezone import now
from hypothesis import example, given, settings
from hypothesis import strategies as st

from memory.binding.actions import Binding, Keep, bind, restore, retire
from memory.entities.actions import merge_entities, retire_entities
from memory.entities.tables import ENTITIES
from memory.health.actions import repair
from memory.health.checks import CHECKS
from memory.health.report import open_findings
from memory.stores.declared import SHORT_TERM
from memory.stores.sync import sync
from novaberg_admin.access.grants import Access
from novaberg_admin.carriers import carriers
from novaberg_admin.database import fetch
from novaberg_admin.errors import Conflict, Invalid
from novaberg_admin.journal.undo import undo
from tests import novaberg
from timeline.periods import Period

REPAIRS = [name for name, check in CHECKS.items() if check.repair]
FIELDS = {
    *("entity_ids", "entity_id", "subject_id", "object_id", "bound_by", "anchor_id", "themes"),
    *("active", "status", "invalid_at", "follow_up_at", "binding", "remind", "conflict_check"),
}

picks = st.integers(0, 99)
several = st.lists(picks, min_size=1, max_size=3)
few = st.lists(picks, max_size=2)
themes = st.lists(st.sampled_from(["Garten", "garten", "Öl", "Neu"]), max_size=2)
steps = st.one_of(
    st.tuples(st.just("bind"), several, few, few, themes, themes, picks),
    st.tuples(st.just("bind_anywhere"), picks, few, few),
    st.tuples(st.just("merge"), picks, several),
    st.tuples(st.sampled_from(["retire", "restore", "retire_entity"]), picks),
    st.tuples(st.just("repair"), st.sampled_from(REPAIRS)),
)


class Store:
    """Two pairs with a row in every store, twins, and something for each check to repair."""

    def __init__(self):
        novaberg.wipe()
        self.access = access = Access.of_operator("meister", "nova")
        anna, anni, bert, former = map(novaberg.entity, ["Anna", "Anni", "Bert", "Berti"])
        merge_entities(access, bert.pk, [former.pk])
        returned, gone = novaberg.entity("Berti"), novaberg.entity("Golf", active=False)
        self.entities = [anna.pk, anni.pk, bert.pk, returned.pk]
        current = novaberg.entry(themes=["termin"])
        moved = novaberg.entry(active=False, successor_id=current.pk)
        novaberg.entry(type="erinnerungs_anker", follow_up_at=now(), themes=["erinnerungs_anker"])
        self.times = [Keep.TIME, None, current.pk, Period.checked(date(2026, 6, 3), "day")]
        self.anywhere = list(novaberg.one_of_each(anni, moved).values())
        novaberg.one_of_each(anni, character_id="aria")
        for who in anna, anni:
            novaberg.fact(who, "geboren_in", single_valued=True)
        ids = [anna.pk, gone.pk, anni.pk, anna.pk, former.pk]
        twin = novaberg.short_term(entitaet_ids=",".join(map(str, ids)), themen="Garten, Öl")
        broken = novaberg.short_term(entitaet_ids=returned.pk, timeline_id="")
        novaberg.short_term(None)
        promoted, revived = novaberg.short_term(), novaberg.node()
        bind(access, [promoted.ref], Binding([anni.pk], add_themes=["Öl"]))
        retire(access, [f"lzg:{revived.pk}"])
        type(revived).objects.update(active=True)
        shed = novaberg.thing("Schuppen", entity_id=bert.pk)
        bind(access, [f"object:{shed.pk}"], Binding(remove_entities=[bert.pk]))
        type(shed).objects.filter(pk=shed.pk).update(entity_id=bert.pk, bound_by="turn_magnet")
        novaberg.entry("Geburt", type="geburtstag", start=now().replace(year=1980))
        fetch("UPDATE notizen SET wiedervorlage_am = '9999-06-01'")
        novaberg.redis().delete(promoted.key)
        nodes = [
            novaberg.node(source_key=twin.key, entity_ids=ids, themes=["Garten", "Öl"]),
            novaberg.node(source_key=promoted.key),
            novaberg.node(anchor_id=novaberg.entry(active=False).pk, entity_ids=[bert.pk] * 2),
        ]
        sync()
        fully_bindable = [r for r in self.anywhere if r.startswith(("lzg", "kzg", "note"))]
        self.refs = [twin.ref, broken.ref, *(f"lzg:{n.pk}" for n in nodes), *fully_bindable]

    def bind(self, refs, added, removed, add_themes, remove_themes, time):
        entities = chosen(self.entities, added), (), chosen(self.entities, removed)
        binding = Binding(*entities, add_themes, remove_themes, *chosen(self.times, [time]))
        return bind(self.access, chosen(self.refs, refs), binding)

    def bind_anywhere(self, ref, added, removed):
        binding = Binding(chosen(self.entities, added), (), chosen(self.entities, removed))
        return bind(self.access, chosen(self.anywhere, [ref]), binding)

    def merge(self, target, sources):
        [target] = chosen(self.entities, [target])
        others = [pk for pk in self.entities if pk != target]
        return merge_entities(self.access, target, chosen(others, sources))

    def retire(self, ref):
        return retire(self.access, chosen(self.refs + self.anywhere, [ref]))

    def restore(self, ref):
        return restore(self.access, chosen(self.refs + self.anywhere, [ref]))

    def retire_entity(self, entity):
        return retire_entities(self.access, chosen(self.entities, [entity]))

    def repair(self, name):
        picked = [finding.id for finding in open_findings(self.access, CHECKS[name])]
        return repair(self.access, CHECKS[name], picked)


def chosen(values, numbers):
    return [values[number % len(values)] for number in numbers]


def state():
    """Both stores, read directly. An undone creation is retired, and so counts as absent."""
    redis = novaberg.redis()
    rows = {key: (redis.hgetall(key), redis.pexpiretime(key)) for key in redis.scan_iter()}
    for table in {*carriers(), ENTITIES} - {SHORT_TERM}:
        for row in table.model.objects.values("pk", *FIELDS & table.model.fields().keys()):
            if row.get("active", True) or table.name != "timeline":
                # We read NULL as empty, and always write the empty array.
                rows[table.name, row["pk"]] = {n: v for n, v in row.items() if v not in (None, [])}
    return rows


def test_every_repair_has_something_to_do_here(stores):
    access = Store().access
    for check in map(CHECKS.get, REPAIRS):
        picked = [finding.id for finding in open_findings(access, check)]
        assert repair(access, check, picked, dry_run=True).rows, check.name


@pytest.mark.slow
@settings(max_examples=12)
@given(st.lists(steps, min_size=4, max_size=12))
@example([("repair", name) for name in REPAIRS] + [("merge", 0, [0, 1])])
@example([("merge", 0, [0])] + [("repair", name) for name in reversed(REPAIRS)])
def test_undoing_in_reverse_restores_both_stores(servers, sequence):
    store, made = Store(), []
    for name, *arguments in sequence:
        before = state()
        try:
            change = getattr(store, name)(*arguments).change_id
        except (Invalid, Conflict):
            change = None
        if change:
            made.append((change, before))
        else:
            assert state() == before
    for change, before in reversed(made):
        undo(store.access, change)
        assert state() == before
