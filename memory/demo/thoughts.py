"""Makes small talk memorable, with thoughts that are put together from a story's phrases."""

from memory.demo.mind import Mind
from memory.demo.story import Sentence, Teller
from memory.demo.turns import Turn, joined, mood_of
from memory.demo.world import invented_word, skewed

HER_SHARE, IMPULSE_SHARE = 0.94, 1 / 3
ASIDE_SHARE = 0.7


def deepen(mind: Mind, turn: Turn) -> None:
    """Either the user goes on, or she answers at length, or the turn becomes her own impulse."""
    story, random = mind.story, mind.random
    matter, other_matter = random.sample(story["matters"][turn.themes[0]], 2)
    teller = Teller(story, random, turn.at.date(), {"sache": matter, "nebensache": other_matter})
    if random.random() > HER_SHARE:
        more = teller.tell(f"{story['confession']} {_aside(mind, turn)}".strip())
        turn.prompt.said = joined(turn.prompt.said, more.said)
        turn.prompt.remembered = joined(turn.prompt.remembered, more.remembered)
        return
    thought = story["answers"][mood_of(turn.user.emotion)]
    if random.random() < IMPULSE_SHARE:
        thought, turn.prompt, turn.themes = story["impulse"], Sentence("", ""), turn.themes[:1]
    turn.reply = teller.tell(f"{thought} {_aside(mind, turn) or story['closing']}")


def _aside(mind: Mind, turn: Turn) -> str:
    """A plan with more entities and themes than the story has brings them up in an aside."""
    plan, random = mind.plan, mind.random
    if not plan.more_entities or random.random() > ASIDE_SHARE:
        return ""
    name = invented_word(skewed(random, plan.more_entities))
    theme = invented_word(skewed(random, plan.more_themes)) + "kunde"
    turn.invented_names.append(name)
    turn.themes.append(theme)
    return str(mind.story["aside"].format(entity=name, theme=theme))
