"""The same unit of work on a Dask cluster. Workers visit; only the coordinator writes.

All of a host's sources go to one task, so that no two workers visit it at once. Dask runs a dead worker's tasks again
elsewhere, and gives up on one after four deaths, when its sources are recorded as failed.
"""

import asyncio
import time
from datetime import datetime

from msgspec.structs import replace

from tracker.config.secrets import source_secrets
from tracker.config.settings import Settings
from tracker.crawl.tasks import Task, Visit
from tracker.crawl.visit import Deliver, visit_hosts
from tracker.model.errors import TrackerError, UsageError
from tracker.model.fetching import Failure
from tracker.rules import code_version

HOSTS_PER_BATCH = 100  # visited at once by one Dask task, which mostly waits on the network
BATCHES_PER_THREAD = 2


def visit_batch(hosts: list[list[Task]], settings: Settings, now: datetime, deadline: float | None) -> list[Visit]:
    if not hosts[0][0].rules.startswith(code_version()):
        raise TrackerError("a worker runs another version of tracker; install the same one everywhere")
    visits: list[Visit] = []
    asyncio.run(visit_hosts(hosts, settings, now, visits.append, deadline and deadline - time.time()))
    return visits


def visit_on_cluster(
    address: str, hosts: list[list[Task]], settings: Settings, now: datetime, deliver: Deliver, seconds: float | None
) -> None:
    try:
        from distributed import Client, KilledWorker, as_completed
    except ImportError:
        raise UsageError("--cluster needs the [cluster] extra: pip install '.[cluster]'") from None

    deadline = None if seconds is None else time.time() + seconds
    # Each task carries its own source. Of the list, workers need only the secrets that it names, to mask them.
    with_secrets = (vendor for vendor in settings.vendors if any(map(source_secrets, vendor.sources)))
    shared = replace(settings, vendors=tuple(with_secrets), alerts=())
    with Client(address, timeout=10, set_as_default=False) as client:
        if not (threads := sum(client.nthreads().values())):
            raise TrackerError(f"the cluster at {address} has no workers; start some with `dask worker {address}`")
        # A host is in one batch, and a batch runs in one place at a time: no host is asked by two workers at once.
        count = min(len(hosts), max(threads * BATCHES_PER_THREAD, -(-len(hosts) // HOSTS_PER_BATCH)))
        batches = [hosts[start::count] for start in range(count)]
        waiting = {client.submit(visit_batch, batch, shared, now, deadline, pure=False): batch for batch in batches}
        for future in as_completed(list(waiting), loop=client.loop):
            batch = waiting.pop(future)
            try:
                visits = future.result()
            except KilledWorker:
                reason = "the cluster's workers died each time that they took this host"
                visits = [Visit(task, Failure(task.source.url, reason)) for tasks in batch for task in tasks]
            future.release()
            # A copy that went through pickle would store its defaults, which msgspec knows only by their identity.
            own = {task.source.id: task for tasks in batch for task in tasks}
            for visit in visits:
                deliver(replace(visit, task=own[visit.task.source.id]))
