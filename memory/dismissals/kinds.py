"""Each feature declares its kind of dismissal, and registers it as a table of the journal."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

from memory.dismissals.models import Dismissal
from novaberg_admin.access.grants import Access
from novaberg_admin.journal.draft import Draft
from novaberg_admin.journal.tables import Caption, Table
from novaberg_admin.journal.values import Key
from novaberg_admin.scope import Scoped, ScopedQuerySet

Subject = tuple[str, ...]


@dataclass(frozen=True, eq=False, kw_only=True)
class DismissalKind(Table):
    model: type[Scoped] = Dismissal
    describe: Callable[[Access, Collection[Subject]], Mapping[Subject, Caption]]
    """How the journal names the subjects."""
    in_every_pair: bool = False
    """Whether it holds for all of the user's pairs, as what is said of entities does."""

    def subjects(self, access: Access) -> set[Subject]:
        return set(
            map(tuple, self._rows(access).filter(active=True).values_list("subject", flat=True))
        )

    def dismiss(self, draft: Draft, subjects: Iterable[Sequence[object]]) -> None:
        new = {tuple(map(str, subject)) for subject in subjects} - self.subjects(draft.access)
        draft.insert(self, [Dismissal(kind=self.name, subject=list(each)) for each in sorted(new)])

    def captions(self, access: Access, keys: Collection[Key]) -> dict[Key, Caption]:
        subjects = {row.pk: tuple(row.subject) for row in self._rows(access).filter(pk__in=keys)}
        described = self.describe(access, subjects.values())
        return {key: described[each] for key, each in subjects.items() if each in described}

    def _rows(self, access: Access) -> ScopedQuerySet[Dismissal]:
        if self.in_every_pair:
            return Dismissal.objects.of_user(access.user_id).filter(kind=self.name)
        return Dismissal.objects.of(access).filter(kind=self.name)
