"""The proxy that makes a store slow or faulty, and counts its traffic."""

import json
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from engines.lakesql import BINARY
from engines.servers import HOST, free_ports, running
from engines.stores import Store

FAULTS = {"503", "cut at once", "cut request", "cut reply", "lost reply", "late request"}

# Counts by group and name: "requests" by kind, "bytes" up and down, and, as in "commit faults", each kind's faults.
Tally = dict[str, dict[str, int]]


@dataclass(frozen=True)
class Proxy:
    # The same store, as reached through the proxy.
    store: Store

    def tally(self) -> Tally:
        """Returns the counts since the last call."""
        with urllib.request.urlopen(f"http://{HOST}:{self.store.port}/_tally") as reply:
            counts: Tally = json.load(reply)
        return counts


@contextmanager
def in_front_of(
    store: Store, directory: Path, delay_ms: int = 0, fault_every: int = 0, seed: int = 1
) -> Iterator[Proxy]:
    proxy = Proxy(replace(store, port=free_ports(1)[0]))
    command = [str(BINARY.with_name("proxy")), f"-port={proxy.store.port}", f"-server={store.port}"]
    command += [f"-delay={delay_ms}ms", f"-fault-every={fault_every}", f"-seed={seed}"]
    with running(command, directory, proxy.tally, env={}):
        yield proxy
