"""psycopg2: the simple protocol, with parameters written into the text."""

import io
import unittest
from typing import Any

import psycopg2
from common import BID_COLUMNS, LIST_COLUMNS, NULLS, SAMPLE, cancelling, sample_row
from psycopg2 import errors, extras

INSERT_BID = "INSERT INTO bids (item, amount) VALUES (%s, %s)"


class Psycopg2(unittest.TestCase):
    def setUp(self) -> None:
        self.conn = psycopg2.connect("")
        self.addCleanup(self.conn.close)
        self.cursor = self.conn.cursor()

    def rows(self, query: str, *args: object) -> list[tuple[Any, ...]]:
        self.cursor.execute(query, args)
        return self.cursor.fetchall()

    def total(self, item: int) -> list[tuple[Any, ...]]:
        return self.rows("SELECT bids, total FROM totals WHERE item = %s", item)

    def test_types(self) -> None:
        extras.register_uuid()
        self.cursor.executemany("INSERT INTO samples VALUES %s", [[sample_row(extras.Json(SAMPLE["doc"]))], [NULLS]])
        self.conn.commit()
        sample, nulls = self.rows("SELECT * FROM seen ORDER BY flag")
        self.assertEqual(tuple(bytes(v) if isinstance(v, memoryview) else v for v in sample), sample_row())
        self.assertEqual(nulls, NULLS)

    def test_batch(self) -> None:
        self.conn.autocommit = True
        with self.assertRaises(errors.CheckViolation):
            extras.execute_batch(self.cursor, INSERT_BID, [(1, 2)] * 99 + [(1, -1)])
        extras.execute_batch(self.cursor, INSERT_BID, [(1, 2)] * 150)
        extras.execute_values(self.cursor, "INSERT INTO bids (item, amount) VALUES %s", [(1, 2)] * 150)
        self.assertEqual(self.total(1), [(300, 600)])

    def test_copy(self) -> None:
        self.cursor.copy_from(io.StringIO("1.25|2\n-|2\n"), "bids", sep="|", null="-", columns=("amount", "item"))
        self.cursor.copy_expert("COPY bids FROM STDIN WITH CSV HEADER", io.StringIO('item,amount,note\n2,2.5,"z,z"'))
        self.conn.commit()
        out = io.StringIO()
        self.cursor.copy_expert("COPY (SELECT * FROM totals WHERE item = 2) TO STDOUT WITH CSV", out)
        self.assertEqual(out.getvalue(), '2,3,3.75,"z,z"\n')

    def test_commit_and_rollback(self) -> None:
        self.conn.set_session(isolation_level="REPEATABLE READ")
        for end in self.conn.rollback, self.conn.commit:
            self.cursor.execute(INSERT_BID, (3, 5))
            end()
        self.assertEqual(self.total(3), [(1, 5)])

    def test_recovery(self) -> None:
        self.cursor.execute(INSERT_BID, (4, 100))
        with self.assertRaises(errors.InvalidTextRepresentation):
            self.cursor.execute(INSERT_BID, (4, "much"))
        with self.assertRaises(errors.InFailedSqlTransaction):
            self.cursor.execute(INSERT_BID, (4, 1))
        self.conn.rollback()
        with self.conn:
            self.cursor.execute(INSERT_BID, (4, 7))
        self.assertEqual(self.total(4), [(1, 7)])

    def test_paged_read(self) -> None:
        with self.conn.cursor("reader") as cursor:
            cursor.execute("SELECT n FROM pages WHERE n > %s ORDER BY n", [100])
            self.assertEqual(cursor.fetchmany(2), [(101,), (102,)])
            self.assertEqual([n for (n,) in cursor], list(range(103, 2501)))

    def test_cancel(self) -> None:
        self.conn.autocommit = True
        with self.assertRaises(errors.QueryCanceled), cancelling(self.conn.cancel):
            self.cursor.execute("SELECT pg_sleep(60)")
        self.assertEqual(self.rows("SELECT 1"), [(1,)])

    def test_listing(self) -> None:
        self.assertEqual(self.rows(LIST_COLUMNS), BID_COLUMNS)


if __name__ == "__main__":
    unittest.main()
