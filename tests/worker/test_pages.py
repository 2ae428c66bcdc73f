from django.contrib.auth.models import User
from django.template.loader import render_to_string

from novaberg_admin.access.pairs import granted
from novaberg_admin.accounts import people
from novaberg_admin.errors import Invalid
from novaberg_admin.jobs.models import Run
from novaberg_admin.jobs.queue import job
from tests import jobs, novaberg
from tests.people import signed_in


@job("Reading a secret")
def read(task, fails=False):
    if fails:
        raise Invalid("<b>Anna</b> is taken.")


def access_of(name, character="nova"):
    return granted(people.find(name), "meister", character)


def test_a_failure_shows_only_to_its_starter_in_its_pair(curator):
    run = read.start(access_of("curator"), fails=True)
    for path in "jobs/", f"jobs/{run.pk}/":
        assert "&lt;b&gt;Anna&lt;/b&gt; is taken." in curator.page(path).text
    colleague = signed_in("vera", "meister/*:curator", "meister/nova:curator")
    for client, pair in (curator, "meister/aria"), (colleague, "meister/nova"):
        assert "secret" not in client.page("jobs/", pair=pair).text
        assert client.page(f"jobs/{run.pk}/", pair=pair).status_code == 404


def test_the_page_follows_a_job_to_its_end(tab):
    novaberg.node()
    with jobs.held_back():
        read.start(access_of(User.objects.get().username))
        Run.objects.update(state="running", done=3, total=10)
        tab.open("jobs/")
        tab.page.get_by_text("3 / 10").wait_for()
    tab.page.get_by_text("Finished").wait_for()


def test_the_progress_bar_gives_way_to_the_result(tab):
    novaberg.node()
    access = access_of(User.objects.get().username)
    tab.open("memories/")
    with jobs.held_back():
        context = {"access": access, "run": read.start(access), "then": "/healthz"}
        Run.objects.update(state="running", done=3, total=10)
        tab.page.locator("main").evaluate(
            "(main, html) => { main.innerHTML = html; htmx.process(main); }",
            render_to_string("jobs/progress.html", context),
        )
        tab.page.get_by_text("3 / 10").wait_for()
    tab.page.get_by_text("ok", exact=True).wait_for()
