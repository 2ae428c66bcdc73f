"""A year of fiction in every store. Each person, firm and event in it is invented."""

import sys


def load_demo() -> None:
    """Fill the embedded stores, unless they hold the demo already."""
    # The generator is needed once, so later starts don't import it.
    from memory.demo import conversion
    from memory.stores.models import Entity

    if not Entity.objects.filter(user_id="demo").exists():
        print("Writing the demo (a few seconds, only once) …", file=sys.stderr)
        from memory.demo.load import write_demo

        write_demo()
    conversion.convert()
