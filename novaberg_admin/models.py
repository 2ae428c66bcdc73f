from novaberg_admin.access.models import Grant
from novaberg_admin.journal.models import Change, Item, PendingWrite

__all__ = ["Change", "Grant", "Item", "PendingWrite"]
