import os

import django

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "novaberg_admin.settings")
django.setup(set_prefix=False)

from novaberg_admin.serving.front import Front  # noqa: E402

application = Front()
