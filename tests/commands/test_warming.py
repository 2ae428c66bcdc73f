from django.db import connection
from django.test.utils import CaptureQueriesContext

from memory.runtime import warming
from memory.stores.vocabulary import vocabulary
from tests.novaberg import node


def test_a_warm_worker_has_the_themes_at_hand(nova):
    node(themes=["Garten"])
    warming.compile_templates()
    warming.read_largest_pairs()
    with CaptureQueriesContext(connection) as queries:
        assert list(vocabulary(nova)) == ["garten"]
    assert not [query for query in queries if "lzg_knoten" in query["sql"]]
