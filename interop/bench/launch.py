"""Runs a command and writes its time and peak memory to a file: launch.py FILE COMMAND...

Linux counts a parent's memory in its child's peak, so the benchmark starts its subjects through this small process.
"""

import json
import os
import sys
import time
from pathlib import Path

if __name__ == "__main__":
    started = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawnp(sys.argv[2], sys.argv[2:], os.environ), 0)
    Path(sys.argv[1]).write_text(json.dumps([time.perf_counter() - started, usage.ru_maxrss * 1024]))
    sys.exit(os.waitstatus_to_exitcode(status))
