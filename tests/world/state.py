from memory.stores import models
from novaberg_admin.carriers import carriers
from tests.novaberg import redis


def state():
    """All that a change to the world could alter, in both stores."""
    tables = {carrier.model for carrier in carriers()} - {models.ShortTermEntry} | {models.Entity}
    rows = {
        model: [
            # A redo retires at the time of the redo, and the search text follows from the rest.
            {**row, "invalid_at": bool(row.get("invalid_at")), "search_text": None}
            for row in model.objects.order_by("pk").values()
        ]
        for model in tables
    }
    aliases = sorted(models.Alias.objects.filter(active=True).values_list("entity_id", "name"))
    return rows, aliases, {key: redis().hgetall(key) for key in redis().scan_iter()}


def undone(curator, answer):
    assert curator.api("post", f"changes/{answer['change']}/undo/").status_code == 200
