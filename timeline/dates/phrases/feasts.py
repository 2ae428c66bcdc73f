"""Feasts by name. The movable ones are counted from a day that the `holidays` package knows."""

from dataclasses import replace
from datetime import date, timedelta
from functools import lru_cache

from timeline.dates.phrases.dates import yearly
from timeline.dates.phrases.days import Days, Unit, one_day, weekday_of_week
from timeline.dates.phrases.pieces import Action, Grammar, When, repeating
from timeline.dates.phrases.reading import Hit

grammar = Grammar()

S = "(?: ' s|s| ')?"
# The patterns are written in the lexicon's symbols.
FIXED = {
    rf"neujahr(?:stag|smorgen)?|new (?:YEAR{S} DAY|YEARS DAY|YEAR ' s|YEARS)": (1, 1),
    r"dreikoenig(?:stag|e)?|heilige 3 koenige|epiphany": (1, 6),
    r"groundhog DAY": (2, 2),
    rf"valentinstag|valentine{S} DAY": (2, 14),
    rf"(?:welt)?frauentag|women{S} DAY": (3, 8),
    rf"(?:st|st \.|saint) patrick{S} DAY": (3, 17),
    rf"M4 fool{S}(?: DAY)?": (4, 1),
    r"earth DAY": (4, 22),
    r"walpurgisnacht": (4, 30),
    rf"DAY der arbeit|maifeiertag|M5 DAY|worker{S} DAY": (5, 1),
    r"juneteenth": (6, 19),
    r"johannistag": (6, 24),
    r"independence DAY": (7, 4),
    r"mariae? himmelfahrt": (8, 15),
    r"weltkindertag": (9, 20),
    r"DAY der (?:deutschen )?einheit|german unity DAY": (10, 3),
    r"halloween|reformationstag": (10, 31),
    rf"allerheiligen|all saint{S} DAY": (11, 1),
    r"allerseelen": (11, 2),
    r"guy fawkes (?:DAY|NIGHT)|bonfire NIGHT": (11, 5),
    rf"martinstag|(?:sankt|st \.) martin|veteran{S} DAY": (11, 11),
    r"nikolaus(?:tag|abend)|(?:A|zu|am) nikolaus": (12, 6),
    r"heiligabend|heilige[nr]? EVENING|weihnachtsabend|(?:christmas|xmas) eve": (12, 24),
    r"weihnachten|weihnachtsfest|(?:(?:#1|1 \.) )?weihnachts(?:feier)?tag"
    r"|(?:christmas|xmas)(?: DAY)?": (12, 25),
    r"(?:#2|2 \.) weihnachts(?:feier)?tag|stephanstag|boxing DAY": (12, 26),
    rf"s[iy]lvester(?:abend|nacht)?|jahreswechsel|new (?:YEAR{S}|YEARS) eve": (12, 31),
}
EASTER = ("US", "Easter Sunday")
THANKSGIVING = ("US", "Thanksgiving Day")
MOVABLE = {
    r"weiberfast?nacht|altweiber(?:fast?nacht)?|weiberfasching": (EASTER, -52),
    r"rosenmontag": (EASTER, -48),
    r"(?:faschings|fast?nachts|karnevals|veilchen)dienstag|fast?nacht": (EASTER, -47),
    r"mardi gras|shrove W1|pancake DAY": (EASTER, -47),
    r"aschermittwoch|ash W2": (EASTER, -46),
    r"palmsonntag|palm W6": (EASTER, -7),
    r"gruendonnerstag|maundy W3": (EASTER, -3),
    r"karfreitag|good W4": (EASTER, -2),
    r"karsamstag|ostersamstag": (EASTER, -1),
    r"ostern|ostersonntag|osterfest|easter(?: W6| DAY)?": (EASTER, 0),
    r"ostermontag|easter W0": (EASTER, 1),
    r"(?:christi )?himmelfahrt(?:stag)?|vatertag|ascension DAY": (EASTER, 39),
    r"pfingsten|pfingstsonntag|pentecost|whitsun|whit W6": (EASTER, 49),
    r"pfingstmontag|whit W0": (EASTER, 50),
    r"fronleichnam|corpus christi": (EASTER, 60),
    rf"muttertag|mother{S} DAY": (("US", "Mother's Day"), 0),
    rf"father{S} DAY": (("US", "Father's Day"), 0),
    r"(?:mlk|martin luther king(?: jr(?: \.)?)?) DAY": (("US", "Martin Luther King Jr. Day"), 0),
    rf"president{S} DAY": (("US", "Washington's Birthday"), 0),
    r"memorial DAY": (("US", "Memorial Day"), 0),
    r"labou?r DAY": (("US", "Labor Day"), 0),
    r"columbus DAY": (("US", "Columbus Day"), 0),
    r"thanks ?giving(?: DAY)?": (THANKSGIVING, 0),
    r"black W4": (THANKSGIVING, 1),
    r"cyber W0": (THANKSGIVING, 4),
    r"zuckerfest|eid (?:TO )?al (?:TO )?fitr": (("TR", "Eid al-Fitr"), 0),
    r"opferfest|eid (?:TO )?al (?:TO )?adha": (("TR", "Eid al-Adha"), 0),
    r"pessach|passover": (("IL", "Pesach"), 0),
    r"[jy]om kippur": (("IL", "Yom Kippur"), 0),
    r"rosc?h hasc?hanah?": (("IL", "Rosh Hashanah"), 0),
    r"diwali": (("SG", "Diwali"), 0),
    r"chinesische[ns] neujahr|(?:chinese|lunar) new YEAR": (("SG", "Chinese New Year"), 0),
}
# Days before the fourth Sunday of Advent.
ADVENT = {
    r"volkstrauertag": 35,
    r"buss (?:TO )?AND bettag": 32,
    r"totensonntag": 28,
    **{rf"(?:#{n}|{n} \.) advent(?:ssonntag)?": 7 * (4 - n) for n in (1, 2, 3, 4)},
}


@lru_cache(maxsize=256)
def _official(country: str, name: str, year: int) -> date:
    import holidays

    categories = ("public", "government", "unofficial") if country == "US" else None
    calendar = holidays.country_holidays(
        country, years=year, language="en_US", observed=False, categories=categories
    )
    return min(calendar.get_named(name, lookup="exact"))  # a ValueError in a year it doesn't cover


def _movable(base: tuple[str, str], offset: int) -> When:
    def occurrence(near: date) -> Days:
        return one_day(_official(*base, near.year) + timedelta(days=offset))

    return repeating(Unit.DAY, Unit.YEAR, occurrence)


def _advent(days_before: int) -> When:
    def occurrence(near: date) -> Days:
        fourth = weekday_of_week(date(near.year, 12, 18), 6)
        return one_day(fourth - timedelta(days=days_before))

    return repeating(Unit.DAY, Unit.YEAR, occurrence)


def _feast(when: When) -> Action:
    def action(hit: Hit) -> When:
        # "Christmas lights" and "Sylvester Stallone" are no dates.
        attribute = not hit.ends_phrase if hit.english else hit.reading.is_noun(hit.last + 1)
        led = hit.before in ("on", "at", "an", "A", "am", "zu", "zum", "ueber", "seit", "TO")
        weak = attribute and (not led or (hit.english and hit.before == "A"))
        return replace(when, generic=True, weak=weak)

    return action


for pattern, (month, day) in FIXED.items():
    grammar.rule(pattern)(_feast(yearly(month, day)))
for pattern, (base, offset) in MOVABLE.items():
    grammar.rule(pattern)(_feast(_movable(base, offset)))
for pattern, days_before in ADVENT.items():
    grammar.rule(pattern)(_feast(_advent(days_before)))
