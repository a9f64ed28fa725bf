import sys

from codeken.surfaces.cli import main

if __name__ == "__main__":
    sys.exit(main())
