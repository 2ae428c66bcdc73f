"""Templates lie in layers, as the code does."""

import re
from graphlib import TopologicalSorter
from html.parser import HTMLParser
from pathlib import Path

TEMPLATES = Path(__file__).parents[2] / "templates"
LAYERS = [
    "components",
    "frame",
    "base.html",
    "accounts admin jobs mend.html",
    "timeline",
    "meaning conversations",
    "ui",
    "bundles",
    "entities",
    "binding",
    "authoring",
    "butler world emotion reminders changes transcripts recall review",
    "health",
    "overview",
    "runtime",
]
HEIGHTS = {folder: height for height, layer in enumerate(LAYERS) for folder in layer.split()}
VOID = {"input", "img", "link", "meta", "br"}


def sources():
    files = TEMPLATES.rglob("*.html")
    return {file.relative_to(TEMPLATES).as_posix(): file.read_text() for file in files}


def uses():
    """A template may use its own partials."""
    pattern = r"""{%\s*(?:include|extends)\s+["']([^"'#]+)"""
    return {name: set(re.findall(pattern, text)) - {name} for name, text in sources().items()}


def test_templates_include_downwards_only():
    def is_allowed(user, used):
        ours, theirs = user.split("/")[0], used.split("/")[0]
        return ours == theirs or HEIGHTS[theirs] < HEIGHTS[ours]

    pairs = [(user, used) for user, all_used in uses().items() for used in all_used]
    assert [pair for pair in pairs if not is_allowed(*pair)] == []


def test_no_templates_include_each_other():
    TopologicalSorter(uses()).prepare()


def test_no_cached_fragment_cuts_through_an_element():
    class Nesting(HTMLParser):
        depth = lowest = 0

        def handle_starttag(self, tag, attrs):
            if tag not in VOID:
                self.depth += 1

        def handle_endtag(self, tag):
            self.depth -= 1
            self.lowest = min(self.lowest, self.depth)

    for name, text in sources().items():
        for fragment in re.findall(r"{% once .*?%}(.*?){% endonce", text, re.DOTALL):
            nesting = Nesting()
            nesting.feed(fragment)
            assert (nesting.depth, nesting.lowest) == (0, 0), name


def test_no_template_cuts_a_text_in_the_middle_of_a_word():
    cutting = re.compile(r"truncatechars|(text|name|title|label)\|slice")
    assert [name for name, text in sources().items() if cutting.search(text)] == []
