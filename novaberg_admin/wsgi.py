"""A web worker. Each also stands for election as the one that follows short-term memory."""

import os
import threading

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.utils.module_loading import import_string

from novaberg_admin.logs import log_failed_thread

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "novaberg_admin.settings")
application = get_wsgi_application()
threading.excepthook = log_failed_thread
for job in settings.BACKGROUND_JOBS:
    threading.Thread(target=import_string(job), daemon=True).start()
