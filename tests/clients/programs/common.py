"""What the Python clients share."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import date, datetime, time, timedelta, timezone
from decimal import Decimal
from uuid import UUID

DOC = {"a": [1, None]}

# A row of the stream "samples".
SAMPLE: dict[str, object] = {
    "flag": True,
    "small": -32768,
    "medium": 2147483647,
    "big": -9007199254740993,
    "single": 1.5,
    "wide": 0.1,
    "exact": Decimal("12345678901234567890.0123"),
    "words": 'it\'s "naïve" \\ ☃',
    "code": "AB-1",
    "raw": b"\x00\xff\\",
    "id": UUID("0b9f3c1e-5d2a-4e7b-8c6f-1a2b3c4d5e6f"),
    "doc": DOC,
    "day": date(2024, 2, 29),
    "clock": time(12, 30, 45, 123000),
    "stamp": datetime(2024, 2, 29, 12, 30, 45, 123000),
    "instant": datetime(2024, 2, 29, 12, 30, 45, 123000, timezone(timedelta(hours=2))),
    "span": timedelta(days=3, seconds=4),
    "numbers": [1, None, 3],
    "tags": ["a b", "c,d"],
}
NULLS = (None,) * len(SAMPLE)

LIST_COLUMNS = """
    SELECT column_name, data_type FROM information_schema.columns
    WHERE table_name = 'bids' ORDER BY ordinal_position"""
BID_COLUMNS = [("item", "integer"), ("amount", "numeric"), ("note", "text")]


def sample_row(doc: object = DOC) -> tuple[object, ...]:
    """Return the sample's values, with its JSON in the form that a driver wants."""
    return tuple({**SAMPLE, "doc": doc}.values())


@contextmanager
def cancelling(cancel: Callable[[], None]) -> Iterator[None]:
    """Cancel again and again, since a request that beats its statement does nothing."""
    done = threading.Event()

    def repeat() -> None:
        while not done.wait(0.1):
            cancel()

    thread = threading.Thread(target=repeat)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()
