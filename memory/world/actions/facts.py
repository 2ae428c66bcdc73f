"""Making a fact from a memory, which stays as it is, and keeping one that was flagged."""

from django.utils.timezone import now
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from memory.binding.actions import Binding, bind
from memory.entities.actions import create_entity
from memory.query import lookup
from memory.stores.declared import FACTS
from memory.stores.models import Entity, Fact
from memory.stores.relations import stored_text
from memory.world.facts.proposals import Statement, propose, stored_form
from memory.world.facts.review import BY_CURATOR, one_fact
from memory.world.tables import KEPT_FACTS
from novaberg_admin.errors import Invalid
from novaberg_admin.journal.actions import action
from novaberg_admin.journal.draft import Draft
from timeline.periods import Period


@action(gettext_noop("Made a fact"))
def make_fact(
    draft: Draft,
    ref: str,
    said: Statement,
    lasting: bool = False,
    holds_from: int | Period | None = None,
) -> int:
    """With `lasting`, the curator vouches for its substance."""
    lookup.memory(draft.access, ref)
    proposal = propose(draft.access, said)
    if proposal.doubts and not lasting:
        doubt = proposal.doubts[0]
        message = _("%(reason)s Confirm that it will still matter later.")
        raise Invalid(message % {"reason": doubt.reason}, field="lasting", filter=doubt.filter)
    for party in proposal.subject, proposal.object:
        if isinstance(party, Entity) and not party.pk:
            party.pk = create_entity.within(draft, party.name, party.type)
    draft.set_active(FACTS, [fact.pk for fact in proposal.replaces], False)
    object_id, value = stored_form(proposal.object)
    fact = Fact(
        subject_id=proposal.subject.pk,
        relation=proposal.relation.name,
        object_id=object_id,
        object_value=value,
        text=stored_text(proposal.subject, proposal.relation.name, proposal.object),
        valid_at=now(),
        origin=BY_CURATOR,
        single_valued=proposal.relation.single_valued,
        strength=1.0,
    )
    draft.insert(FACTS, [fact])
    if holds_from is not None:
        bind.within(draft, [FACTS.ref(fact.pk)], Binding(time=holds_from))
    if proposal.doubts:
        keep_fact.within(draft, fact.pk)
    return fact.pk


@action(gettext_noop("Kept a fact"))
def keep_fact(draft: Draft, fact_id: int) -> None:
    KEPT_FACTS.dismiss(draft, [[one_fact(draft.access, fact_id).fact.pk]])
