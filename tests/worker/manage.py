"""`novaberg-admin`, with the jobs of `program`."""

import tests.worker.program  # noqa: F401
from novaberg_admin.cli import main

main()
