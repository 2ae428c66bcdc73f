"""The timeline's calls, as its tests make them."""

MEETING = {"type": "termin", "title": "Besprechung", "start": "2040-06-04T10:00"}


def post(client, **values):
    return client.api("post", "timeline/", MEETING | values)


def add(client, **values):
    response = post(client, **values)
    assert response.status_code == 201, response.content
    return response.json()


def patch(client, entry, **values):
    return client.api("patch", f"timeline/{entry['id']}/", values)


def undo(client, written):
    assert client.api("post", f"changes/{written['change']}/undo/").status_code < 300


def titles(client, **query):
    return [each["title"] for each in client.api("get", "timeline/", query).json()["results"]]
