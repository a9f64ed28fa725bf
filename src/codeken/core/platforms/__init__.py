"""All that differs between operating systems. Hooks import this file, so it imports nothing slow."""

import sys

IS_LINUX = sys.platform == "linux"
IS_POSIX = sys.platform != "win32"
