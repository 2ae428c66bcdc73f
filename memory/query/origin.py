"""Whether a memory stems from the user's words or from the character's own impulse, as SQL."""

from django.db.models import Q

from memory.query.filters import IMPULSE
from memory.stores.declared import LONG_TERM, PROPERTIES, SHORT_TERM
from memory.stores.models import LogRow, TurnLink
from novaberg_admin.access.grants import Access
from novaberg_admin.carriers import Carrier
from novaberg_admin.database import literal_sql


def stems_from(access: Access, origin: str, carrier: Carrier) -> str | None:
    """Where the log lacks the turn, only a memory from the user's view counts as the user's."""
    if not (turn_id := _turn_id(carrier)):
        return None
    logged = LogRow.objects.of(access).filter(kind=LogRow.TURN)
    is_impulse = Q(content__contains={"herkunft": LogRow.OWN_IMPULSE})
    turns = literal_sql(logged.values("turn_id", is_impulse=is_impulse))
    impulse = "NULL::boolean"
    if turns:
        impulse = f"(SELECT bool_or(is_impulse) FROM ({turns}) turn WHERE turn_id = {turn_id})"
    return impulse if origin == IMPULSE else f"NOT coalesce({impulse}, observer <> 'user')"


def _turn_id(carrier: Carrier) -> str | None:
    """Of the turn that made the memory. Later ones only reinforced it."""
    table = carrier.model._meta.db_table
    if carrier is SHORT_TERM:
        return f"(SELECT turn_id FROM {table} WHERE key = m.key)"
    if carrier is PROPERTIES:
        return f"(SELECT turn_id FROM {table} WHERE id = m.id)"
    if carrier is not LONG_TERM:
        return None
    if not TurnLink.installed():
        return "NULL"
    return f"""(
        SELECT turn_id FROM {TurnLink._meta.db_table} WHERE kzg_id = m.identity OR lzg_id = m.id
        ORDER BY kzg_id <> m.identity, erstellt_am LIMIT 1
    )"""
