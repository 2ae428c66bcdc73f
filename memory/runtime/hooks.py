"""What this app adds to those below it."""

from django.utils.translation import gettext_lazy as _

from memory.meaning import signatures
from memory.runtime import following
from memory.stores.layout import create_tables
from novaberg_admin import preparation, serving
from novaberg_admin.jobs.routines import routine

preparation.embedded_steps.append(create_tables)
serving.before_requests.append(following.before_request)

_swept = 0


@routine(_("Indexing memories by meaning"), every=2)
def sign() -> bool:
    global _swept
    if signatures.sign_new():
        return True
    _swept = signatures.sweep(_swept)
    return False
