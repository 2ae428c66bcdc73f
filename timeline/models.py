from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex
from django.db import models
from django.db.models import Index, Q
from django.utils.translation import gettext_lazy as _

from novaberg_admin.mirror import NOW, Mirror, optional
from novaberg_admin.scope import PairRow
from timeline.periods import Period
from timeline.types import is_yearly


class Entry(Mirror):
    user_id = models.TextField()
    character_id = optional(models.CharField(max_length=50))
    start = models.DateTimeField(_("start"), db_column="event_time")
    end = models.DateTimeField(_("end"), db_column="event_ende", null=True)
    type = models.CharField(_("type"), db_column="event_type", max_length=50)
    title = models.CharField(_("title"), max_length=255)
    details = models.TextField(_("details"), null=True)
    recurring = models.BooleanField(_("yearly"), db_default=False)
    precision = models.CharField(_("precision"), max_length=15, db_default="day")
    binding = models.BooleanField(_("busy"), db_default=False)
    remind = models.BooleanField(_("ask afterwards"), db_default=False)
    conflict_check = models.BooleanField(_("warn of overlaps"), db_default=False)
    themes = ArrayField(models.TextField(), db_column="themen", null=True)
    entity_ids = ArrayField(models.IntegerField(), db_column="entitaet_ids", null=True)
    written_at = models.DateTimeField(db_column="created_at", db_default=NOW)
    active = models.BooleanField(db_column="aktiv", db_default=True)
    last_touched = models.DateTimeField(db_default=NOW)
    follow_up_at = models.DateTimeField(_("follow-up"), db_column="wiedervorlage_am", null=True)
    successor_id = optional(models.IntegerField(db_column="nachfolger_id", null=True))

    references = {"successor_id": ("timeline.Entry", "SET NULL")}

    class Meta(Mirror.Meta):
        db_table = "timeline"
        verbose_name_plural = "entries"
        indexes = [
            Index("active", name="entry_active", condition=Q(active=True)),
            Index("end", name="entry_end"),
            Index("successor_id", name="entry_successor", condition=Q(successor_id__isnull=False)),
            Index("user_id", "character_id", "start", name="entry_start"),
            Index("user_id", "character_id", "type", name="entry_type"),
            Index("follow_up_at", name="entry_follow_up", condition=Q(follow_up_at__isnull=False)),
            GinIndex("themes", name="entry_themes"),
        ]

    def __str__(self) -> str:
        return self.title

    @property
    def period(self) -> Period:
        return Period.stored(self.start, self.precision, self.end)

    @property
    def yearly(self) -> bool:
        return is_yearly(self.type, self.recurring)


class OfficeDay(PairRow):
    """Novaberg's start turns every appointment's overlap check on, so we note where it is off."""

    entry_id = models.IntegerField(db_index=True)
    active = models.BooleanField(default=True)

    class Meta:
        default_permissions = ()


class ImportedEvent(PairRow):
    """The entry that an event of a calendar file became, so that importing again finds it."""

    uid = models.TextField()
    """A digest of the event's UID."""
    slot = models.TextField()
    """Which occurrence of a repeating event, starting with its date. Empty for any other."""
    entry_id = models.IntegerField()

    class Meta:
        default_permissions = ()
        indexes = [Index(fields=["user_id", "character_id"], name="imported_in_pair")]
