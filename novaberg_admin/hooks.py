"""What the ground floor's packages add to each other."""

from novaberg_admin import serving
from novaberg_admin.language import inflection

serving.warm_ups.append(inflection.preload)
