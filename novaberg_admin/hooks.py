"""What the ground floor's packages add to each other."""

from novaberg_admin import serving
from novaberg_admin.language import dictionary

serving.warm_ups.append(dictionary.preload)
