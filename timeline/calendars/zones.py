"""The time zones of one file. icalendar would share a file's own zones with every later file."""

import re
from contextlib import suppress
from datetime import tzinfo
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from django.utils.timezone import get_default_timezone
from django.utils.translation import gettext as _
from icalendar import Timezone
from icalendar.timezone.windows_to_olson import WINDOWS_TO_OLSON

from novaberg_admin.errors import Invalid

_LONGEST_DEFINITION = 50_000
# Any other rule could make each lookup of an offset take minutes.
_TWICE_A_YEAR = re.compile(
    rb"FREQ=YEARLY|INTERVAL=1|(COUNT|UNTIL|WKST|BY(MONTH|DAY|MONTHDAY))=.*|BY(HOUR|MINUTE)=\d+|"
)
_known = cache(available_timezones)


class Zones:
    def __init__(self, definitions: dict[str, bytes], assume_local: bool) -> None:
        self._definitions, self._assume_local = definitions, assume_local
        self._found: dict[str, tzinfo | None] = {"": get_default_timezone()}

    @property
    def unknown(self) -> list[str]:
        return [name[:80] for name, zone in self._found.items() if not zone]

    def named(self, name: str) -> tzinfo:
        if name not in self._found:
            definition = self._definitions.get(name)
            self._found[name] = _standard(name) or _defined(definition) or _as_outlook_shows(name)
        if not (self._found[name] or self._assume_local):
            message = _("Its time zone “%(name)s” is unknown. It can be read as %(local)s instead.")
            raise Invalid(message % {"name": name[:80], "local": get_default_timezone()})
        return self._found[name] or get_default_timezone()


def _standard(name: str) -> tzinfo | None:
    """By its IANA or Windows name. Thunderbird puts a path of its own in front."""
    parts = WINDOWS_TO_OLSON.get(name, name).split("/")
    endings = ("/".join(parts[-length:]) for length in (3, 2, 1))
    return next((ZoneInfo(ending) for ending in endings if ending in _known()), None)


def _defined(definition: bytes | None) -> tzinfo | None:
    if not definition or len(definition) > _LONGEST_DEFINITION:
        return None
    rules = re.findall(rb"\nRRULE[^:]*:(.*)", definition.upper())
    if all(map(_TWICE_A_YEAR.fullmatch, b";".join(rules).split(b";"))):
        with suppress(ValueError, KeyError, TypeError, AssertionError, AttributeError, OSError):
            component = Timezone.from_ical(definition)
            if isinstance(component, Timezone):
                zone: tzinfo = component.to_tz(lookup_tzid=False)
                return zone
    return None


def _as_outlook_shows(name: str) -> tzinfo | None:
    """By the first city that has a zone, as in "(UTC+01:00) Amsterdam, Berlin, Bern"."""
    shown = re.fullmatch(r"\((?:UTC|GMT)[^)]*\) *(.+)", name)
    cities = [city.strip().replace(" ", "_") for city in shown[1].split(",")] if shown else []
    areas = "Europe", "America", "Asia", "Africa", "Australia", "Pacific"
    names = (f"{area}/{city}" for city in cities for area in areas)
    return next((ZoneInfo(each) for each in names if each in _known()), None)
