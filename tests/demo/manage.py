"""The program with only the demo's written stories, so that a first start is quick."""

import sys
from pathlib import Path

if __name__ == "__main__":
    sys.path[0] = str(Path(__file__).parents[2])
    from memory.demo import plan
    from novaberg_admin.cli import main

    plan.DEMO[:] = plan.STORIES
    main()
