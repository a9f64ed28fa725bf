import sys

from codeken.surfaces.cli import main

if __name__ == "__main__":
    if not sys.flags.safe_path:
        del sys.path[0]  # `python -m` adds the current folder, but nothing in a checkout may be imported.
    sys.exit(main())
