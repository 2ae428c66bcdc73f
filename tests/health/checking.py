"""The health API in a word each."""


def counts(person, pair="meister/nova"):
    results = person.api("get", "health/", pair=pair).json()["results"]
    return {result["check"]: result["count"] for result in results if result["count"]}


def findings(person, check, pair="meister/nova"):
    return person.api("get", f"health/{check}/", {"limit": 500}, pair).json()["results"]


def refs(person, check, pair="meister/nova"):
    return {finding["ref"] for finding in findings(person, check, pair)}


def repair(person, check, pair="meister/nova", **options):
    response = person.api("post", f"health/{check}/repair/", options, pair)
    assert response.status_code == 200, response.content
    return response.json()


def undo(person, answer):
    response = person.api("post", f"changes/{answer['change']}/undo/")
    assert response.status_code == 200, response.content
