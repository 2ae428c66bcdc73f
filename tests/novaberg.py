"""Rows and hashes as Novaberg writes them, by default in the pair (meister, nova)."""

import struct
import time
from itertools import count

from django.apps import apps
from django.db import connection
from django.utils.timezone import now

from memory.stores import hashes, models
from memory.stores.sync import sync
from novaberg_admin import cache, probe
from novaberg_admin.access.pairs import require_existing
from novaberg_admin.mirror import Mirror
from timeline.models import Entry

PAIR = {"user_id": "meister", "character_id": "nova"}
_numbers = count(int(time.time() * 1000) - 10**6)


def redis():
    with hashes.connected() as client:
        return client


def wipe():
    probe.forget()
    kept = ("auth_permission", "django_content_type")
    tables = [
        model._meta.db_table
        for model in apps.get_models(include_auto_created=True)
        if model._meta.db_table not in kept and (not issubclass(model, Mirror) or model.installed())
    ]
    # Deleting is quicker than truncating for a few rows, but leaves a large table's pages behind.
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_relation_size('lzg_knoten') > 500000")
        if cursor.fetchone()[0]:
            cursor.execute(f"TRUNCATE {', '.join(tables)} CASCADE")
        deletes = "".join(f"DELETE FROM {table};" for table in tables)
        cursor.execute(f"BEGIN; SET LOCAL session_replication_role = replica; {deletes} COMMIT")
    if keys := list(redis().scan_iter(count=10_000)):
        redis().delete(*keys)
    cache.forget_all()
    require_existing.cache_clear()


def insert(model, **values):
    row = model(**values)
    model.insert([row])
    return fresh(row)


def fresh(row):
    return type(row).objects.get(pk=row.pk)


def vector(*leading):
    return [*map(float, leading), *[0.0] * (768 - len(leading))]


def entity(name="Anna", **values):
    return insert(models.Entity, **{"user_id": "meister", "name": name, **values})


def node(text="Eine Erinnerung.", **values):
    values = PAIR | values
    defaults = {
        "source_key": f"kzg:{values['user_id']}:{values['character_id']}:{next(_numbers)}",
        "dimension": "alltag",
        "raw_weight": 1.0,
        "weight": 1.0,
        "decayed_weight": 1.0,
        "written_at": now(),
    }
    return insert(models.Node, text=text, **defaults | values)


def note(text="Milch kaufen", **values):
    defaults = {"user_id": "meister", "name": "Einkauf", "type": "notiz"}
    return insert(models.Note, text=text, **defaults | values)


def entry(title="Zahnarzt", **values):
    defaults = {"start": now(), "type": "termin", "precision": "minute"}
    return insert(Entry, title=title, **PAIR | defaults | values)


def fact(subject, relation="wohnt_in", value="Ulm", **values):
    defaults = {
        "object_value": None if values.get("object_id") else value,
        "text": f"{subject.name} {relation.replace('_', ' ')} {value}",
        "origin": "extraktion",
        "single_valued": False,
        "strength": 1.0,
    }
    return insert(models.Fact, subject_id=subject.pk, relation=relation, **PAIR | defaults | values)


def thing(name="Fahrrad", **values):
    return insert(models.Object, name=name, name_key=name.lower(), **PAIR | values)


def prop(of, name="Farbe", value="rot", **values):
    defaults = {"name_key": name.lower(), "turn_id": "t1", "confirmed_turn_id": "t1"}
    return insert(models.Property, object_id=of.pk, name=name, value=value, **defaults | values)


def knowledge(topic="Pulsare", **values):
    defaults = {
        "path": f"/wissen/{next(_numbers)}.md",
        "observer": "assistant",
        "summary": "Sie drehen sich schnell.",
        "type": "recherche",
        "mode": "tief",
        **dict.fromkeys(["first_salience", "raw_weight", "weight", "decayed_weight"], 1.0),
    }
    return insert(models.Knowledge, topic=topic, **PAIR | defaults | values)


def file(name="plan.md", folder=None, **values):
    root = insert(models.Folder, path=f"/dateien/{next(_numbers)}", **PAIR | (folder or {}))
    return insert(models.File, folder_id=root.pk, name=name, path=name, content_hash="x", **values)


def turn(turn_id="t1", prompt="Hallo", response="Guten Tag", content=None, **values):
    spoken = {"user_prompt": prompt, "response": response, **(content or {})}
    defaults = {"source": "chat", "node": "ende", "kind": "turn_roh", "content": spoken}
    return insert(models.LogRow, turn_id=turn_id, **PAIR | defaults | values)


class Hash:
    def __init__(self, key):
        self.key, self.ref = key, f"kzg:{key.rpartition(':')[2]}"

    def __getitem__(self, field):
        value = redis().hget(self.key, field)
        return value if value is None else value.decode()


def short_term(text="Ein Gedanke.", ttl=7 * 86400, key=None, synced=True, **fields):
    """Fields go by the hash's own names. None leaves one out."""
    defaults = {"beobachter": "user", "entitaet_ids": "", "themen": "", "erstellt_am": time.time()}
    fields = PAIR | defaults | {"inhalt": text} | fields
    if isinstance(fields.get("embedding"), list):
        fields["embedding"] = struct.pack("<768f", *fields["embedding"])
    key = key or f"kzg:{fields['user_id']}:{fields['character_id']}:{next(_numbers)}"
    redis().hset(key, mapping={name: value for name, value in fields.items() if value is not None})
    if ttl:
        redis().expire(key, ttl)
    if synced:
        sync()
    return Hash(key)


def one_of_each(who, anchor=None, **pair):
    """A memory about this entity in each of the nine stores, by reference."""
    magnets = {"entity_ids": [who.pk], "anchor_id": anchor and anchor.pk}
    owner = thing(f"Fahrrad {next(_numbers)}", entity_id=who.pk, **pair)
    rows = {
        "lzg": node(**magnets, **pair),
        "note": note(**magnets, user_id=who.user_id),
        "timeline": entry(entity_ids=[who.pk], **pair),
        "fact": fact(who, anchor_id=magnets["anchor_id"], **pair),
        "object": owner,
        "property": prop(owner, anchor_id=magnets["anchor_id"]),
        "knowledge": knowledge(**magnets, **pair),
        "file": file(folder=pair, **magnets),
    }
    hashed = short_term(entitaet_ids=who.pk, timeline_id=magnets["anchor_id"], **pair)
    return {"kzg": hashed.ref} | {store: f"{store}:{row.pk}" for store, row in rows.items()}


BACK_TO_AUGUST = """
    DROP TABLE sachlage_eigenschaft, sachlage_objekt_turn, sachlage_objekt, sachlage_verlauf;
    ALTER TABLE timeline DROP character_id, DROP nachfolger_id;
    ALTER TABLE fakten DROP herkunft, DROP einwertig, DROP timeline_id, DROP staerke_decay,
        DROP decay_am
"""


def promote(hashed, keep_hash=False, **values):
    """Copy a short-term entry into a node, as Novaberg does."""
    row = models.ShortTermEntry.objects.get(key=hashed.key)
    magnets = {name: getattr(row, name) for name in ("entity_ids", "anchor_id", "themes")}
    made = node(row.text, source_key=hashed.key, **magnets | values)
    if not keep_hash:
        redis().delete(hashed.key)
    return made
