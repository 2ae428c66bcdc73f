from django.apps import AppConfig
from django.db.backends.signals import connection_created
from django.utils.module_loading import autodiscover_modules

from novaberg_admin.database import retry_statements


class GroundFloor(AppConfig):
    name = "novaberg_admin"
    verbose_name = "Novaberg Admin"

    def ready(self) -> None:
        connection_created.connect(retry_statements)
        autodiscover_modules("hooks")
