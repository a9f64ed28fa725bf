"""`FAULTS=long` runs the same tests at the sizes that docs/troubleshooting.md reports."""

import os

IS_LONG = os.environ.get("FAULTS") == "long"
FIRST_SEED = int(os.environ.get("FAULTS_SEED", "0"))


def sized(short, long):
    return long if IS_LONG else short


def seeds(short, long):
    return range(FIRST_SEED, FIRST_SEED + sized(short, long))
