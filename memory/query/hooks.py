"""What this app adds to those below it."""

from memory.query import indexing
from memory.stores.models import Edge, LogRow, ObjectTurn, ShortTermEntry, TurnLink
from novaberg_admin import versions

versions.logs.update([Edge, LogRow, ObjectTurn, TurnLink])
versions.expiring.add(ShortTermEntry)
