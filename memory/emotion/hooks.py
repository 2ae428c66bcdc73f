"""What this app adds to those below it."""

from django.utils.translation import gettext_lazy as _

from memory.stores.emotion_constants import Constants
from novaberg_admin.web import sections, slots
from novaberg_admin.web.sections import Group, Section

sections.register(Section("emotions", _("Emotions"), Group.UNDERSTAND, 30))
slots.fill("memory-head", "emotion/head.html")
slots.fill("memory-aside", "emotion/slots.html#fading")
slots.fill("bundle-head", "emotion/head.html")
slots.fill("bundle-tools", "emotion/slots.html#button")
slots.fill("bundle-charts", "emotion/slots.html#charts")

# A wrong constant stops the start, rather than the first chart.
Constants.configured()
