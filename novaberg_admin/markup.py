"""The Markdown in Novaberg's texts: rendered with no HTML, images or requests, or stripped."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from html import escape

from django.utils.html import linebreaks
from django.utils.safestring import SafeString
from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

LONGEST = 20_000
"""A longer text stays as it is, since parsing it could hold up a request."""

# Each way starts with a plain sign, which lets the search skip all others.
_MARKUP = re.compile(r"\*|`|\]\(|_(?<=\w_)|\n *[#>|+-]")
_STAR_IN_A_WORD = re.compile(r"(?<=[^\W_])\*(?=[^\W_])")
_BARE_LINE_END = re.compile(r"(?<=[^\s.,:;!?…])\r?\n+(?![\n–])")
_BLOCK = re.compile(r"#+ |[-+*>] |1[.)] |```|\|")
_RULES = [
    *("blockquote", "fence", "heading", "hr", "list", "table"),
    *("backticks", "emphasis", "image", "link", "newline"),
]


def rendered(text: str) -> SafeString:
    if len(text) > LONGEST:
        return SafeString(linebreaks(text, autoescape=True))
    return SafeString(_parser().render(text))


def stripped(text: str) -> str:
    """The words alone, for a row, a dialog or the journal. It is plain text, and not escaped."""
    if len(text) > LONGEST or not _MARKUP.search(f"\n{text}"):
        return text
    return "".join(_words(_parser().parse(text))).strip() or text


def in_one_line(text: str) -> str:
    """Like `stripped`, with a dot between lines that would otherwise read as one sentence."""
    words = stripped(text)
    return _BARE_LINE_END.sub(" · ", words.strip()) if "\n" in words else words


def titled(title: str | None, text: str | None = None) -> str:
    """Both as one text. A heading or a list is one only at the start of a line."""
    if not (title and text):
        return title or text or ""
    return f"{title}:\n{text}" if _BLOCK.match(text) else f"{title}: {text}"


def _words(tokens: Sequence[Token]) -> Iterator[str]:
    for token in tokens:
        if token.type == "list_item_open":
            yield f"{token.info}{token.markup} " if token.info else "– "
        elif token.type in ("softbreak", "hardbreak"):
            yield "\n"
        else:
            yield from _words(token.children) if token.children else [token.content]
        if token.type == "inline":
            yield "\n"


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("zero", {"breaks": True}).enable(_RULES)
    parser.inline.ruler.before("emphasis", "star_in_a_word", _star_in_a_word)
    parser.validateLink = _leads_to_the_web  # type: ignore[method-assign]
    for name, render in _TAGS.items():
        parser.add_render_rule(name, _rule(render))
    return parser


def _star_in_a_word(state: StateInline, silent: bool) -> bool:
    """In "Kolleg*innen" and "2*3*4" a star is no emphasis."""
    if not _STAR_IN_A_WORD.match(state.src, state.pos):
        return False
    if not silent:
        state.pending += "*"
    state.pos += 1
    return True


def _leads_to_the_web(url: str) -> bool:
    return url.lower().startswith(("https://", "http://", "mailto:"))


def _link(token: Token) -> str:
    url = escape(str(token.attrs["href"]))
    return f'<a class="link" href="{url}" title="{url}" rel="noreferrer nofollow">'


def _rule(render: Callable[[Token], str]) -> Callable[..., str]:
    return lambda _renderer, tokens, index, *_: render(tokens[index])


# A memory's headings aren't the page's, its numbers stay as written, and our policy forbids styles.
_TAGS: dict[str, Callable[[Token], str]] = {
    "heading_open": lambda token: "<p><strong>",
    "heading_close": lambda token: "</strong></p>",
    "list_item_open": lambda token: f'<li value="{int(token.info)}">' if token.info else "<li>",
    "th_open": lambda token: "<th>",
    "td_open": lambda token: "<td>",
    "image": lambda token: escape(token.content or str(token.attrs["src"])),
    "link_open": _link,
}
