"""A fact's text is all of it that reaches the prompt, so it follows the names of its parties."""

from typing import NamedTuple

from memory.entities.tables import ENTITIES
from memory.stores.declared import FACTS
from memory.stores.models import Entity, Fact
from memory.stores.relations import stored_text
from novaberg_admin.journal.draft import Draft
from novaberg_admin.journal.models import Change
from novaberg_admin.journal.values import Edits


class Renaming(NamedTuple):
    old: str
    new: str

    def is_due_in(self, text: str) -> bool:
        return self.old != self.new and (self.old in text or self.new not in text)


def follow_names(draft: Draft) -> None:
    """After any change. An undo puts texts back itself, and leaves only newer facts to this."""
    _follow(draft, draft.edits_of(ENTITIES), draft.edits_of(FACTS))


def catch_up(draft: Draft, change: Change) -> None:
    """For a rename or merge by a release that left the texts as they were."""
    _follow(draft, change.edits_of(ENTITIES.name), change.edits_of(FACTS.name))


def _follow(draft: Draft, entity_edits: Edits, fact_edits: Edits) -> None:
    former = {pk: old["name"] for pk, (old, _new) in entity_edits.items() if "name" in old}
    earlier = {pk: old for pk, (old, _new) in fact_edits.items()}
    repointed = [pk for pk, old in earlier.items() if old.keys() & FACTS.entities]
    if not (former or repointed):
        return
    rows = Fact.objects.of_user(draft.access.user_id)
    reworded = [pk for pk, old in earlier.items() if "text" in old]
    facts = (rows.filter(FACTS.holding(former)) | rows.filter(pk__in=repointed)).exclude(
        pk__in=reworded
    )

    def party(fact: Fact, field: str) -> tuple[int, int]:
        now = getattr(fact, field)
        return earlier.get(fact.pk, {}).get(field, now), now

    ids = {pk for fact in facts for field in FACTS.entities for pk in party(fact, field)}
    names = dict(
        Entity.objects.of_user(draft.access.user_id).filter(pk__in=ids).values_list("pk", "name")
    )

    def renaming(fact: Fact, field: str) -> Renaming:
        then, now = party(fact, field)
        if now not in names:
            return Renaming(fact.object_value or "", fact.object_value or "")
        return Renaming(former.get(then, names.get(then, "")), names[now])

    texts = {
        fact.pk: {"text": renamed(fact, renaming(fact, "subject_id"), renaming(fact, "object_id"))}
        for fact in facts
    }
    draft.update(FACTS, texts, across_pairs=True, missing_ok=True)


def renamed(fact: Fact, subject: Renaming, object: Renaming) -> str:
    """Only the names at the ends of the text change. One that has them elsewhere is worded anew."""
    text, anew = fact.text, stored_text(subject.new, fact.relation, object.new)
    if subject.is_due_in(text):
        if not (leading := [name for name in subject if text.startswith(f"{name} ")]):
            return anew
        text = subject.new + text.removeprefix(max(leading, key=len))
    if object.is_due_in(fact.text):
        if not (closing := [name for name in object if text.endswith(f" {name}")]):
            return anew
        text = text.removesuffix(max(closing, key=len)) + object.new
    return text
