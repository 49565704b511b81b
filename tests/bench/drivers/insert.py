"""Times inserts through psycopg 3. See driverProgram in cases_drivers.go."""

import csv
import sys
import time
from datetime import datetime

import psycopg

Bid = tuple[int, int, datetime, float]

INSERT = "INSERT INTO bid VALUES (%s, %s, %s, %s)"
url, way, path, batch_rows = sys.argv[1], sys.argv[2], sys.argv[3], int(sys.argv[4])


def single(cursor: psycopg.Cursor, bids: list[Bid]) -> None:
    for bid in bids:
        cursor.execute(INSERT, bid)


def batch(cursor: psycopg.Cursor, bids: list[Bid]) -> None:
    for start in range(0, len(bids), batch_rows):
        cursor.executemany(INSERT, bids[start : start + batch_rows])


def copy(cursor: psycopg.Cursor, bids: list[Bid]) -> None:
    with cursor.copy("COPY bid FROM STDIN") as stream:
        for bid in bids:
            stream.write_row(bid)


def main() -> None:
    insert = {"single": single, "batch": batch, "copy": copy}[way]
    with open(path, newline="") as file:
        bids = [(int(item), int(bidder), datetime.fromisoformat(at), float(price)) for item, bidder, at, price in csv.reader(file)]
    with psycopg.connect(url, autocommit=True) as conn:
        insert(conn.cursor(), bids[: len(bids) // 10])
        start = time.perf_counter()
        insert(conn.cursor(), bids)
        print(time.perf_counter() - start)


main()
