"""Number words up to 99 and ordinals up to 31, folded, with their symbols ("3" and "#3")."""

from novaberg_admin.language import endings

GERMAN = """
    null eins zwei drei vier fuenf sechs sieben acht neun zehn elf zwoelf dreizehn vierzehn
    fuenfzehn sechzehn siebzehn achtzehn neunzehn
"""
GERMAN_TENS = "zwanzig dreissig vierzig fuenfzig sechzig siebzig achtzig neunzig"
ENGLISH = """
    zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen
"""
ENGLISH_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
IRREGULAR_ORDINALS = {
    "eins": "erst",
    "drei": "dritt",
    "sieben": "siebt",
    "acht": "acht",
    "one": "first",
    "two": "second",
    "three": "third",
    "five": "fifth",
    "eight": "eighth",
    "nine": "ninth",
    "twelve": "twelfth",
    "twenty": "twentieth",
    "thirty": "thirtieth",
}


def _german() -> dict[str, str]:
    names = GERMAN.split()
    for ten in GERMAN_TENS.split():
        names += [ten, *(f"{unit.replace('eins', 'ein')}und{ten}" for unit in names[1:10])]
    symbols = {name: str(number) for number, name in enumerate(names)}
    for number, name in enumerate(names[1:32], start=1):
        stem = IRREGULAR_ORDINALS.get(name, name + ("t" if number < 20 else "st"))
        symbols |= {stem + ending: f"#{number}" for ending in endings.ADJECTIVE}
    return symbols


def _english() -> dict[str, str]:
    names = [("", name) for name in ENGLISH.split()]
    for ten in ENGLISH_TENS.split():
        names += [("", ten), *((ten, unit) for _, unit in names[1:10])]
    symbols = {ten + unit: str(number) for number, (ten, unit) in enumerate(names)}
    for number, (ten, unit) in enumerate(names[1:32], start=1):
        symbols[ten + IRREGULAR_ORDINALS.get(unit, unit + "th")] = f"#{number}"
    return symbols


NUMBERS = _german() | _english()
DECADES = {f"{ten}er": 20 + 10 * index for index, ten in enumerate(GERMAN_TENS.split())} | {
    f"{ten[:-1]}ies": 20 + 10 * index for index, ten in enumerate(ENGLISH_TENS.split())
}
