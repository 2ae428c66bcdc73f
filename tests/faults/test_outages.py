"""A real server process, while one of its stores goes away and comes back."""

from contextlib import contextmanager

from django.db import connections

from novaberg_admin.accounts import people
from novaberg_admin.journal.models import Change
from tests import novaberg
from tests.processes import Instance, Visitor, attached, eventually

NOTICE = "Short-term memory is missing"


@contextmanager
def stopped(server):
    server.stop()
    try:
        yield
    finally:
        server.start()
        connections.close_all()


def test_each_store_may_be_away_for_a_while(stores):
    node, entry = novaberg.node("Anna mag Tee."), novaberg.short_term("Anna mag Kekse.")
    long_term, both = [f"lzg:{node.pk}"], [f"lzg:{node.pk}", entry.ref]
    with Instance(**attached()) as instance:
        curator, token = Visitor(), people.new_token(people.find("admin"))
        script = Visitor(token)
        curator.ask(instance.link)
        api = f"{instance.url}/api/v1/pairs/meister/nova"

        def page():
            return curator.ask(f"{instance.url}/p/meister/nova/memories/")

        def bind(refs, theme):
            return script.ask(f"{api}/bindings/", {"refs": refs, "add_themes": [theme]})

        with stopped(stores.redis):
            eventually(lambda: NOTICE in page().text and "Kekse" not in page().text)
            assert "Anna mag Tee." in page().text
            refused = bind(both, "Nie")
            assert (refused.status, NOTICE in refused.json()["detail"]) == (503, True)
            assert bind(long_term, "Trotzdem").status == 200
        eventually(lambda: NOTICE not in page().text and "Kekse" in page().text)

        with stopped(stores.postgres):
            answers = [page(), bind(both, "Nie"), Visitor().ask(f"{instance.url}/healthz")]
            answers += [
                curator.ask(f"{instance.url}/accounts/login/"),
                Visitor().ask(instance.link),
            ]
            for answer in answers:
                assert (answer.status, "be reached" in answer.text) == (503, True), answer.url
        assert {page().status for _thread in range(8)} == {200}
        assert bind(both, "Wieder").status == 200
        novaberg.short_term("Anna mag Kuchen.", synced=False)
        eventually(lambda: "Kuchen" in page().text)
        log = instance.output

    assert (novaberg.fresh(node).themes, entry["themen"]) == (["Trotzdem", "Wieder"], "Wieder")
    assert Change.objects.count() == 2
    assert "Anna" not in log
    assert token not in log
    assert log.count(instance.link.partition("=")[2]) == 1, "Only the greeting holds the link."
