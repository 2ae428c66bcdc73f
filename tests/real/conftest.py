import pytest


@pytest.fixture(scope="session")
def rig():
    from tests.real import rig

    if not rig.PROGRAM.exists():
        pytest.skip("The real Novaberg's rig isn't in ../shared.")
    with rig.started() as novaberg:
        yield novaberg


@pytest.fixture
def real(rig, servers):
    """The real Novaberg with empty stores. Models, actions and `real.curator` work on them."""
    from novaberg_admin.access.grants import Access
    from novaberg_admin.preparation import prepare
    from tests import novaberg
    from tests.people import signed_in
    from tests.real.rig import attached

    with attached(rig):
        prepare()
        novaberg.wipe()
        rig.fail()
        rig.access = Access.of_operator("meister", "nova")
        rig.curator = signed_in("curator", "meister/*:curator", "meister/nova:curator")
        yield rig
