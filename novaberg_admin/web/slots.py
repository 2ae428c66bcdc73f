"""Places on a page that higher apps fill, so that no template includes upwards."""

from collections import defaultdict

templates: dict[str, list[str]] = defaultdict(list)


def fill(slot: str, template: str) -> None:
    """Render the template wherever a page says `{% slot "…" %}`, with that page's context."""
    templates[slot].append(template)
