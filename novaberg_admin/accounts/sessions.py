"""Django's sessions in the database, read without compiling the query anew for each request."""

from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.utils.timezone import now

from novaberg_admin.database import fetch

_LIVE = f"""SELECT session_data FROM {Session._meta.db_table}
    WHERE session_key = %s AND expire_date > %s"""


class SessionStore(db.SessionStore):
    def load(self) -> dict[str, object]:
        found = fetch(_LIVE, [self.session_key, now()])
        return self.decode(found[0][0]) if found else super().load()
