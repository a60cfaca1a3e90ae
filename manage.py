#!/usr/bin/env python
"""Django's command line. The installed `serai` command is the same program."""

from config.cli import main

if __name__ == "__main__":
    main()
