#!/usr/bin/env python
from novaberg_admin.cli import main

if __name__ == "__main__":
    main()
