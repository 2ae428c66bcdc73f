"""Set phrases and titles whose words of time name no date."""

from timeline.dates.phrases.clauses import Tense
from timeline.dates.phrases.pieces import Grammar, Idiom
from timeline.dates.phrases.reading import Hit

grammar = Grammar()

WORKS = (
    "film|buch|roman|song|lied|serie|album|spiel|sendung|zeitung|podcast|band|titel"
    "|movie|book|novel|series|show|game|track|title"
)
NAMED_DAY = "(?:TODAY|YESTERDAY|TOMORROW)"


@grammar.rule(rf"(?:{WORKS}) [\"„“»«'‚‘](?: [^ \"„“”»«]+){{1,8}}? [\"“”»«'‘]")
@grammar.rule(r"(?:roman|novel|song|lied|album) (?:[0-9]{4}|YESTERDAY(?= [.,]))")
@grammar.rule(r"orwell(?:s| ' s) 1984")
@grammar.rule(r"von TODAY auf TOMORROW|TODAY oder TOMORROW(?= nicht)|lieber TODAY als TOMORROW")
@grammar.rule(rf"(?:schnee|welt|jugend|technik|kinder|stars|nicht|generation) von {NAMED_DAY}")
@grammar.rule(rf"(?:world|youth|kids|leaders|technology) of {NAMED_DAY}")
@grammar.rule(r"TODAY ' s (?:world|youth|society|standards)|(?:kein|no) (?:TOMORROW|MORNING)")
@grammar.rule(r"TO (?:TODAY(?! [A-Z0-9]| um)|THIS DAY)|(?:noch|auch) TODAY(?= gern| oft| immer)")
@grammar.rule(r"TODAY (?:zeit|welt|sicht|gesellschaft|jugend)")
@grammar.rule(
    r"born YESTERDAY|W4 for future|W5 NIGHT (?:live|fever)|TODAY (?:TO )?(?:show|journal)"
)
@grammar.rule(r"(?:strasse|platz) des <ordinal> <month>")
@grammar.rule(r"24/7|9/11|50/50")
def idiom(hit: Hit) -> Idiom | None:
    # "Bis heute" is "to this day", but a range or a deadline may end today as well.
    if hit.match[1] == "TO TODAY" and hit.clause.keys & {"von", "vom", "from", "muss", "must"}:
        return None
    return Idiom()


@grammar.rule(r"TODAY(?! [A-Z0-9]| um | at )")
def nowadays(hit: Hit) -> Idiom | None:
    """As in "Früher hat er geraucht, heute läuft er"."""
    opening = hit.reading[hit.reading.clause(max(hit.clause.first - 1, 0)).first]
    contrasted = opening.key in ("frueher", "damals") and hit.clause.first > 0
    return Idiom() if contrasted and hit.clause.tense is not Tense.PAST else None
