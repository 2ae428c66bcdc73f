"""Whether a memory stems from the user's words or from the character's own impulse, as SQL."""

from django.db.models import Q

from memory.query.filters import IMPULSE
from memory.stores.declared import LONG_TERM, PROPERTIES, SHORT_TERM
from memory.stores.models import LogRow, TurnLink
from novaberg_admin.access.grants import Access
from novaberg_admin.carriers import Carrier
from novaberg_admin.database import literal_sql

FEW_IMPULSES = 2000
_IS_IMPULSE = Q(content__contains={"herkunft": LogRow.OWN_IMPULSE})


def few_impulses(access: Access) -> list[str] | None:
    """Their turn ids, or None if there are so many that a page soon fills without them."""
    impulses = LogRow.objects.of(access).filter(_IS_IMPULSE, kind=LogRow.TURN)
    turn_ids = list(impulses.values_list("turn_id", flat=True)[: FEW_IMPULSES + 1])
    return turn_ids if len(turn_ids) <= FEW_IMPULSES else None


def touched_by(turn_ids: str, carrier: Carrier) -> str:
    """It holds for all that these turns have made, and for some that they only reinforced."""
    table, links = carrier.model._meta.db_table, TurnLink._meta.db_table
    if carrier is not LONG_TERM:
        return f"id = ANY(ARRAY(SELECT id FROM {table} WHERE turn_id = ANY({turn_ids})))"
    if not TurnLink.installed():
        return "false"
    return f"""id = ANY(ARRAY(
        SELECT node.id FROM {links} link JOIN {table} node
        ON node.id = lzg_id OR kzg_quell_key = kzg_id WHERE link.turn_id = ANY({turn_ids})
    ))"""


def stems_from(access: Access, origin: str, carrier: Carrier) -> str | None:
    """Where the log lacks the turn, only a memory from the user's view counts as the user's."""
    if not (turn_id := _turn_id(carrier)):
        return None
    logged = LogRow.objects.of(access).filter(kind=LogRow.TURN)
    turns = literal_sql(logged.values("turn_id", is_impulse=_IS_IMPULSE))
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
