from memory.world.objects import VALUES_IN_A_LIST
from tests import novaberg as nb


def test_an_object_shows_its_values_their_past_and_their_anchors(curator):
    moved_to = nb.entry("Werkstatt")
    moved_from = nb.entry("Werkstatt", active=False, successor_id=moved_to.pk)
    arias = nb.entry("Geheim", character_id="aria")
    bike = nb.thing(entity_id=nb.entity("Rad").pk, category="gegenstand")
    nb.prop(bike, value="rot", active=False, anchor_id=arias.pk)
    nb.prop(bike, value="blau", anchor_id=moved_from.pk)
    other = nb.thing("Roman", character_id="aria")
    [listed] = curator.api("get", "objects/").json()["results"]
    [colour] = listed["properties"]
    assert (listed["entity"], colour["value"]) == (bike.entity_id, "blau")
    assert colour["timeline"] == moved_to.pk
    assert [(old["value"], old["timeline"]) for old in colour["replaced"]] == [("rot", None)]
    for path in "objects/", f"objects/{bike.pk}/":
        page = curator.page(path).text
        assert all(part in page for part in ("blau", "rot</del>", "Werkstatt", ">Thing<"))
        assert "Geheim" not in page
    assert curator.api("get", f"objects/{other.pk}/").status_code == 404
    assert curator.api("get", "objects/", {"q": "roman"}).json()["results"] == []


def test_a_list_caps_a_long_history_and_keeps_the_present_value(curator):
    bike = nb.thing()
    nb.prop(bike, "Marke", "Kettler")
    for number in range(VALUES_IN_A_LIST + 2):
        nb.prop(bike, "Stand", f"{number} km", active=False)
    [listed] = curator.api("get", "objects/").json()["results"]
    assert (listed["left_out"], listed["properties"][0]["value"]) == (3, "Kettler")
    assert curator.api("get", f"objects/{bike.pk}/").json()["left_out"] == 0


def test_a_property_names_its_object_in_a_list_of_memories(curator):
    nb.prop(nb.thing("Server"), "Speicher", "8 TB")
    assert "<b>Server: Speicher</b> · 8 TB" in curator.page("memories/?store=property").text
