"""Timeline rows that break the rules of their type, or that the companion never sees."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from django.db.models import Q
from django.utils.timezone import now
from django.utils.translation import gettext, gettext_noop
from django.utils.translation import gettext_lazy as _

from memory.health.findings import Check, Finding, Repair, rewrite
from novaberg_admin.access.grants import Access
from novaberg_admin.journal.draft import Draft
from novaberg_admin.journal.values import Values
from novaberg_admin.times import EARLIEST
from timeline.actions import advance
from timeline.carrier import TIMELINE
from timeline.models import Entry
from timeline.office import remembered
from timeline.sight import unseen_date
from timeline.types import ANCHOR, APPOINTMENT, FLAG_LABELS, OFFICE_DAY, TYPES, Flags, is_yearly

_RESET = _("Novaberg has turned this office day's overlap check back on."), _("Turn it off")
_SET_FLAGS = _("Set the flags")
_ADVANCE = _("Move to its next date")
_REMINDS = _("Novaberg asks the user about this anchor every week."), _("Clear the date")
_FALSE_THEME = _("It carries its type as a theme."), _("Remove the theme")


def _wrong_flags(access: Access) -> Iterator[Finding]:
    office_days = remembered(access)
    entries = Entry.objects.of(access).filter(active=True)
    for pk, name, *stored in entries.values_list("pk", "type", *Flags._fields):
        flags = Flags(*stored)
        if name not in TYPES:
            problem = gettext("The type “%(type)s” is unknown.") % {"type": name}
            yield Finding(TIMELINE, pk, pk, problem, detail="type")
            continue
        is_office_day = name == APPOINTMENT and (pk in office_days or flags == OFFICE_DAY)
        right = OFFICE_DAY if is_office_day else TYPES[name].flags
        if is_office_day and flags == TYPES[name].flags:
            yield Finding(TIMELINE, pk, pk, *_RESET, certain=True, data=right)
        elif flags != right:
            problem = _contradiction(name, flags, right)
            yield Finding(TIMELINE, pk, pk, problem, _SET_FLAGS, certain=True, data=right)


def _contradiction(name: str, flags: Flags, right: Flags) -> str:
    wrong = [
        str(label)
        for flag, label in FLAG_LABELS.items()
        if getattr(flags, flag) != getattr(right, flag)
    ]
    sentence = gettext("These contradict the type “%(type)s”: %(flags)s")
    return sentence % {"type": TYPES[name].label, "flags": ", ".join(wrong)}


def _set_flags(draft: Draft, findings: Sequence[Finding]) -> None:
    # An overlap that the right flags bring to light was there before.
    draft.allow_conflict = True
    draft.update(TIMELINE, {finding.key: finding.data._asdict() for finding in findings})


def _anchors(defect: Q, wording: tuple[Any, Any]) -> Callable[[Access], list[Finding]]:
    def find(access: Access) -> list[Finding]:
        anchors = Entry.objects.of(access).filter(defect, type=ANCHOR, active=True)
        ids = anchors.values_list("pk", flat=True)
        return [Finding(TIMELINE, pk, pk, *wording, certain=True) for pk in ids]

    return find


def _clear_dates(draft: Draft, findings: Sequence[Finding]) -> None:
    draft.update(TIMELINE, {finding.key: {"follow_up_at": None} for finding in findings})


def _remove_theme(draft: Draft, findings: Sequence[Finding]) -> None:
    def without(row: Values) -> Values:
        return {"themes": [theme for theme in row["themes"] if theme != ANCHOR]}

    rewrite(draft, findings, lambda table: ["themes"], without)


def _unseen(access: Access) -> Iterator[Finding]:
    yearly = Q(recurring=True) | Q(type__in=[name for name in TYPES if is_yearly(name, False)])
    for entry in Entry.objects.of(access).filter(yearly, active=True, start__gt=EARLIEST):
        if coming := unseen_date(entry.period, entry.yearly, now()):
            problem = gettext("It is stored for %(stored)s, so she won't see it on %(next)s.")
            yield Finding(
                TIMELINE,
                entry.pk,
                entry.pk,
                problem % {"stored": entry.period.label, "next": coming.label},
                _ADVANCE,
                certain=not entry.conflict_check,
                detail=entry.period.start.date(),
            )


def _advance(draft: Draft, findings: Sequence[Finding]) -> None:
    advance.within(draft, [finding.key for finding in findings])


FLAGS = Check(
    name="timeline-flags",
    title=_("Entries with wrong flags"),
    explanation=_("Flags against the type, unknown types, and office days that were reset."),
    find=_wrong_flags,
    repair=Repair(gettext_noop("Repaired timeline flags"), _set_flags),
)
ANCHOR_REMINDERS = Check(
    name="anchor-reminders",
    title=_("Anchors with a follow-up"),
    explanation=_("An anchor only dates memories, so there is nothing to ask the user about."),
    find=_anchors(Q(follow_up_at__isnull=False), _REMINDS),
    repair=Repair(gettext_noop("Cleared the follow-up of anchors"), _clear_dates),
)
ANCHOR_THEMES = Check(
    name="anchor-themes",
    title=_("Anchors with a false theme"),
    explanation=_("Novaberg's start gave older anchors the name of their type as a theme."),
    find=_anchors(Q(themes__contains=[ANCHOR]), _FALSE_THEME),
    repair=Repair(gettext_noop("Removed the false theme of anchors"), _remove_theme),
)
UNSEEN = Check(
    name="unseen-yearly",
    title=_("Yearly entries that she won't see"),
    explanation=_("Novaberg repeats nothing: she sees an entry only around its stored date."),
    find=_unseen,
    repair=Repair(gettext_noop("Moved yearly entries to their next date"), _advance),
)
