from hypothesis import given
from hypothesis import strategies as st

from memory.query import search
from novaberg_admin.database import fetch

WORD = st.text("aäeogmMnstß\\.?", min_size=1, max_size=7)


@given(word=WORD, before=st.sampled_from(["", " ", "ge", "x"]), after=WORD, cut=st.integers(0, 2))
def test_a_core_finds_whatever_its_pattern_finds(servers, word, before, after, cut):
    texts = [word, before + word[: len(word) - cut] + after[:1], f"{before}{word}{after}"]
    for pattern in search.patterns(word):
        lost = "SELECT t FROM unnest(%s::text[]) t WHERE t ~* %s AND t !~* %s"
        assert fetch(lost, [texts, pattern, search.core(pattern)]) == []
