"""Handing orders to a Dask cluster, which reruns those of a worker that it loses."""

from __future__ import annotations

import logging
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from importlib.util import find_spec
from itertools import islice
from typing import Any, TypeVar

import msgspec

from codeken.core.errors import KenError
from codeken.core.network import is_offline
from codeken.core.platforms.processes import core_count
from codeken.federation.cluster.orders import Order
from codeken.federation.cluster.task import snapshot_of

K = TypeVar("K")

LOCAL = "local"
_CONNECT_SECONDS = 10
_WORKERLESS_SECONDS = 60
_POLL_SECONDS = 2
_RESULT_SECONDS = 300
# Snapshots wait in the workers' memory until they are loaded here, so only this many are under way per core.
_ORDERS_PER_THREAD = 3


def check_usable(address: str) -> None:
    if address != LOCAL and is_offline():
        raise KenError("KEN_OFFLINE is set, so no cluster is asked; unset it, or use --cluster local")
    if not all(map(find_spec, ("distributed", "cryptography"))):
        raise KenError("--cluster needs an extra; install it with: pip install 'codeken[cluster]'")


def snapshots(address: str, orders: Mapping[K, Order]) -> Iterator[tuple[K, bytes | str]]:
    """Each order's snapshot, or why there is none, as they are finished."""
    from distributed import wait

    waiting = iter(orders.items())
    running: dict[Any, K] = {}
    with _connected(address) as client:
        while True:
            room = max(_ORDERS_PER_THREAD * _threads(client) - len(running), 0)
            for key, order in islice(waiting, room):
                running[client.submit(snapshot_of, msgspec.json.encode(order), pure=False)] = key
            if not running:
                return
            try:
                with client.as_current():
                    finished = wait(list(running), _POLL_SECONDS, "FIRST_COMPLETED").done
            except TimeoutError:
                continue
            for future in finished:
                if (outcome := _outcome(future)) is not None:
                    yield running.pop(future), outcome
                    future.release()


def _outcome(future: Any) -> bytes | str | None:
    """None if the result was lost with its worker, and is being made again."""
    try:
        result = future.result(_RESULT_SECONDS)
    except TimeoutError:
        return None
    except Exception as error:  # Whatever went wrong on a worker costs only that repository.
        return f"its task failed ({type(error).__name__}: {error!s:.200})"
    return result if isinstance(result, bytes) else str(result)


def _threads(client: Any) -> int:
    """How many tasks the cluster runs at once. It waits a while for a first worker."""
    deadline = time.monotonic() + _WORKERLESS_SECONDS
    while not (threads := sum(client.nthreads().values())):
        if time.monotonic() > deadline:
            raise KenError(
                "the cluster has no worker; start one with `dask worker ADDRESS`, and run this again"
            )
        time.sleep(0.2)
    return int(threads)


@contextmanager
def _connected(address: str) -> Iterator[Any]:
    import distributed
    from distributed.client import FutureCancelledError, FuturesCancelledError

    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    with ExitStack() as stack:
        try:
            target = stack.enter_context(_local_cluster()) if address == LOCAL else address
            client = distributed.Client(target, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, RuntimeError, TypeError) as error:
            raise KenError(
                f'cannot reach a Dask scheduler at "{address:.100}" ({error!s:.200}); '
                "give the address that `dask scheduler` prints, or `local`"
            ) from error
        try:
            yield stack.enter_context(client)
        except (OSError, FutureCancelledError, FuturesCancelledError) as error:
            raise KenError("the scheduler was lost; run this again, which skips what is done") from error


def _local_cluster() -> Any:
    """Threads will do, since each task is a process. Throwaway TLS keys keep other users out."""
    from distributed import LocalCluster

    return LocalCluster(
        n_workers=1,
        threads_per_worker=core_count(),
        processes=False,
        host="127.0.0.1",
        protocol="tls://",
        security=True,
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
        silence_logs=logging.CRITICAL,
    )
