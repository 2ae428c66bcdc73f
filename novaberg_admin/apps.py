from django.apps import AppConfig
from django.db.backends.signals import connection_created

from novaberg_admin.database import retry_statements


class GroundFloor(AppConfig):
    name = "novaberg_admin"
    verbose_name = "Novaberg Admin"

    def ready(self) -> None:
        connection_created.connect(retry_statements)
