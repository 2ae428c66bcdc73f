"""What this app adds to those below it."""

from memory.meaning import diagnosis, embedder, renewals
from memory.meaning.constants import Constants
from novaberg_admin import serving
from novaberg_admin.diagnosis import register
from novaberg_admin.journal.actions import followers
from novaberg_admin.web import slots

# A wrong constant stops the start, rather than the first renewal.
Constants.configured()
followers.append(renewals.follow)
register("Embeddings and associations", diagnosis.examine)
serving.warm_ups.append(embedder.preload)
slots.fill("memory-status", "meaning/status.html")
