"""The checks by name, in the order in which they are shown."""

from memory.health.checks import (
    anchor_links,
    edges,
    entity_links,
    entries,
    names,
    objects,
    promotion,
    revivals,
    short_term,
    times,
)

CHECKS = {
    check.name: check
    for check in (
        entity_links.DANGLING,
        entity_links.REPEATED,
        anchor_links.STALE,
        anchor_links.LOST,
        entries.FLAGS,
        entries.ANCHOR_REMINDERS,
        entries.ANCHOR_THEMES,
        entries.UNSEEN,
        times.IMPOSSIBLE,
        names.DUPLICATES,
        names.RETURNED,
        short_term.BROKEN,
        promotion.LOST,
        revivals.REVIVED,
        objects.REBOUND,
        edges.STALE,
    )
}
