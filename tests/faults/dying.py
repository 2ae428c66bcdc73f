"""Bind a theme or retire, and be killed on the way: `python -m ... WHEN ACTION REF...`."""

import os
import signal
import sys

import django


def main(when, what, *refs):
    django.setup()
    from memory.binding.actions import Binding, bind, retire
    from memory.stores import hashes
    from novaberg_admin.access.grants import Access

    def die_if(moment):
        if moment == when:
            os.kill(os.getpid(), signal.SIGKILL)

    def write(*arguments, real=hashes.write):
        die_if("before-redis")
        real(*arguments)
        die_if("after-redis")

    hashes.write = write
    nova = Access.of_operator("meister", "nova")
    retire(nova, refs) if what == "retire" else bind(nova, refs, Binding(add_themes=["Neu"]))
    die_if("after-commit")


if __name__ == "__main__":
    main(*sys.argv[1:])
