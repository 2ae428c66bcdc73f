"""A replay's findings in words."""

from collections.abc import Iterable

from django.utils.translation import gettext as _

from memory.recall import rules
from memory.recall.replay import Answer, Finding
from memory.recall.rules import Step, Why
from memory.stores.declared import SHORT_TERM
from memory.stores.models import Entity
from novaberg_admin.access.grants import Access
from novaberg_admin.text import shortened


class Reasons:
    def __init__(self, access: Access, answer: Answer) -> None:
        found = [*answer.long_term, *answer.near_misses]
        ids = {pk for each in found for step in each.path for pk in step.entity_ids}
        self._entities = Entity.objects.bound(access, ids, "name")

    def through(self, finding: Finding) -> list[str]:
        """For each hop, what its edge was formed by."""
        return [self._shared(step) for step in finding.path]

    def of(self, finding: Finding) -> str:
        return " ".join(filter(None, [self._why_not(finding), self._way(finding)]))

    def _way(self, finding: Finding) -> str:
        if finding.path:
            values = {"hop": len(finding.path), "ways": _(", then ").join(self.through(finding))}
            return _("Hop %(hop)d, through %(ways)s.") % values
        if finding.similarity is None:
            return ""
        if finding.score is None:
            return _("%(percent)d%% alike.") % {"percent": percent(finding.similarity)}
        return _("A seed, %(percent)d%% alike.") % {"percent": percent(finding.similarity)}

    def _why_not(self, finding: Finding) -> str:
        is_entry = finding.ref.startswith(SHORT_TERM.name)
        match finding.why:
            case Why.OUTRANKED if is_entry:
                return _("Outranked: she takes only the ten nearest entries that she can find.")
            case Why.OUTRANKED:
                return _("Outranked by weight: she quotes only the best three.")
            case Why.FOURTH_SEED:
                return _("Close enough, but she starts from only the three nearest.")
            case Why.RETIRED:
                return _("Retired, so she passes it over.")
            case Why.NO_ASSOCIATION:
                return _("No association that she follows leads here.")
            case Why.TOO_FAR:
                least = rules.Constants.configured().entry_cosine if is_entry else rules.SEED_COSINE
                return _("Too far in meaning: it takes %(least)d%%.") % {"least": percent(least)}
        return ""

    def _shared(self, step: Step) -> str:
        if names := [self._entities[pk].name for pk in step.entity_ids if pk in self._entities]:
            return _few(names)
        if step.themes:
            return _("the theme %(names)s") % {"names": _few(step.themes[:1])}
        return _("closeness in time") if step.is_close_in_time else _("a similar meaning")


def percent(similarity: float) -> int:
    """Rounded down, so that a miss never shows the very figure that it takes."""
    return max(int(round(100 * similarity, 3)), 0)


def _few(names: Iterable[str]) -> str:
    return " & ".join(shortened(name, 80) for name in list(names)[:2])
