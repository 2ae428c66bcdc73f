"""Signed-in accounts: as a test client, and in a browser."""

from django.conf import settings
from django.contrib.auth.models import User
from django.test import Client
from playwright.sync_api import expect

from novaberg_admin.models import Grant
from tests.processes import eventually

MODEL_BACKEND = "django.contrib.auth.backends.ModelBackend"
KEY_REPEAT_SECONDS = 0.04


class Person(Client):
    """`api` and `page` take paths below the pair (meister, nova), unless given another."""

    def api(self, method, path, data=None, pair="meister/nova"):
        url = f"/api/v1/pairs/{pair}/{path}"
        if method == "get":
            return self.get(url, data)
        return getattr(self, method)(url, data, content_type="application/json")

    def page(self, path, data=None, pair="meister/nova", method="get", htmx=False):
        headers = {"HX-Request": "true"} if htmx else {}
        return getattr(self, method)(f"/p/{pair}/{path}", data, headers=headers)

    def refs(self, pair="meister/nova", **filters):
        response = self.api("get", "memories/", {"limit": 500, **filters}, pair)
        assert response.status_code == 200, response.content
        return [memory["ref"] for memory in response.json()["results"]]


def signed_in(name, *grants, superuser=False):
    """Grants are spelled as for `adduser`: USER/CHARACTER:ROLE."""
    account = User.objects.create(username=name, is_superuser=superuser, is_staff=superuser)
    for grant in grants:
        pair, _, role = grant.rpartition(":")
        user_id, _, character_id = pair.rpartition("/")
        Grant.objects.create(account=account, user_id=user_id, character_id=character_id, role=role)
    person = Person()
    person.force_login(account, MODEL_BACKEND)
    person.account = account
    return person


class Tab:
    def __init__(self, page, site):
        self.page, self.site, self.errors = page, site, []
        self.devtools = None
        page.set_default_timeout(15_000)
        expect.set_options(timeout=15_000)
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("console", self._note)
        page.on("response", lambda r: r.status == 500 and self.errors.append(f"500 {r.url}"))
        cookie = signed_in("browser", superuser=True).cookies[settings.SESSION_COOKIE_NAME]
        page.context.add_cookies([{"name": cookie.key, "value": cookie.value, "url": site}])

    def open(self, path, pair="meister/nova"):
        self.page.goto(f"{self.site}/p/{pair}/{path}")
        self.settle()
        return self.page

    def settle(self):
        """Wait until htmx has nothing in flight."""
        self.page.wait_for_timeout(80)
        self.page.locator(".htmx-request, .htmx-settling").first.wait_for(state="detached")

    def delay(self, seconds=0.5):
        """From here on, each answer takes this long."""
        self._network(latency=seconds * 1000)

    def cut_network(self, offline=True):
        self._network(offline=offline)

    def lose_next_answer(self):
        """The server gets the next request, and the page never hears of it."""

        def lose(route):
            route.fetch()
            route.abort()

        self.page.route("**/*", lose, times=1)

    def double_click(self, control, pause=0.2):
        """The second click falls on whatever is under the pointer after the pause."""
        control.hover()
        for count in (1, 2):
            self.page.mouse.down(click_count=count)
            self.page.mouse.up(click_count=count)
            self.page.wait_for_timeout(pause * 1000)
        self.settle()

    def until(self, condition):
        """Playwright calls a test's handlers only while it is waiting itself."""
        eventually(lambda: self.page.wait_for_timeout(20) or condition(), seconds=15)

    def hold(self, key, seconds=0.6):
        for _repeat in range(round(seconds / KEY_REPEAT_SECONDS)):
            self.page.keyboard.down(key)
            self.page.wait_for_timeout(KEY_REPEAT_SECONDS * 1000)
        self.page.keyboard.up(key)
        self.settle()

    def _network(self, latency=0, offline=False):
        self.devtools = self.devtools or self.page.context.new_cdp_session(self.page)
        self.devtools.send("Network.enable")
        conditions = {"latency": latency, "offline": offline}
        unlimited = {"downloadThroughput": -1, "uploadThroughput": -1}
        self.devtools.send("Network.emulateNetworkConditions", conditions | unlimited)

    def close(self):
        self.settle()
        self.page.close()

    def _note(self, message):
        # The browser and htmx log each refusal, which the page shows to the curator as it should.
        expected = ("Failed to load resource", "Response Status Error Code 4")
        # So it is with a request that is called off, or that finds the network cut.
        expected += ("htmx:sendAbort", "htmx:sendError", "htmx:afterRequest")
        if message.type == "error" and not message.text.startswith(expected):
            self.errors.append(message.text)
