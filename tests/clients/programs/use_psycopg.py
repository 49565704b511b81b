"""psycopg 3: the extended protocol, with parameter types chosen by value."""

import unittest
from decimal import Decimal

import psycopg
from common import BID_COLUMNS, LIST_COLUMNS, NULLS, SAMPLE, cancelling, sample_row
from psycopg import errors
from psycopg.rows import TupleRow
from psycopg.types import TypeInfo
from psycopg.types.json import Jsonb

INSERT_BID = "INSERT INTO bids (item, amount) VALUES (%s, %s)"


class Psycopg(unittest.TestCase):
    def setUp(self) -> None:
        self.conn = psycopg.connect()
        self.addCleanup(self.conn.close)

    def total(self, item: int) -> TupleRow | None:
        return self.conn.execute("SELECT bids, total FROM totals WHERE item = %s", [item]).fetchone()

    def test_types(self) -> None:
        row = sample_row(Jsonb(SAMPLE["doc"]))
        for placeholder in "%s", "%t", "%b":
            insert = f"INSERT INTO samples VALUES ({', '.join([placeholder] * len(row))})"
            self.conn.cursor().executemany(insert, [row, NULLS])
        self.conn.commit()
        for binary in False, True:
            cursor = self.conn.execute("SELECT * FROM seen ORDER BY flag", binary=binary)
            self.assertEqual(cursor.fetchall(), [sample_row(), NULLS])

    def test_batch(self) -> None:
        self.conn.autocommit = True
        cursor = self.conn.cursor()
        with self.assertRaises(errors.CheckViolation):
            cursor.executemany(INSERT_BID, [(1, 2)] * 299 + [(1, -1)])
        cursor.executemany(INSERT_BID, [(1, 2)] * 300)
        self.assertEqual(cursor.rowcount, 300)
        self.assertEqual(self.total(1), (300, 600))

    def test_copy(self) -> None:
        cursor = self.conn.cursor()
        with cursor.copy("COPY bids (amount, item) FROM STDIN") as copy:
            copy.write_row((1.25, 2))
        with cursor.copy("COPY bids (item, amount) FROM STDIN (FORMAT binary)") as copy:
            copy.set_types(["int4", "numeric"])
            copy.write_row((2, Decimal("2.5")))
        self.conn.commit()
        with self.assertRaises(KeyError), cursor.copy("COPY bids (item) FROM STDIN") as copy:
            copy.write_row((2,))
            raise KeyError("the client gives up")
        self.conn.rollback()
        with cursor.copy("COPY (SELECT * FROM totals WHERE item = 2) TO STDOUT") as copy:
            self.assertEqual(list(copy.rows()), [("2", "2", "3.75", "none")])

    def test_commit_and_rollback(self) -> None:
        # From the sixth run the statement has a name, which a rollback deallocates.
        for end in self.conn.rollback, self.conn.commit:
            for _ in range(8):
                self.conn.execute(INSERT_BID, (3, 5))
            end()
        self.assertEqual(self.total(3), (8, 40))

    def test_recovery(self) -> None:
        self.conn.execute(INSERT_BID, (4, 100))
        with self.assertRaises(errors.NotNullViolation) as caught:
            self.conn.execute(INSERT_BID, (None, 1))
        self.assertEqual((caught.exception.diag.table_name, caught.exception.diag.column_name), ("bids", "item"))
        with self.assertRaises(errors.InFailedSqlTransaction):
            self.conn.execute(INSERT_BID, (4, 1))
        self.conn.rollback()
        with self.conn.transaction():
            self.conn.execute(INSERT_BID, (4, 7))
            with self.assertRaises(errors.CheckViolation), self.conn.transaction():
                self.conn.execute(INSERT_BID, (4, -1))
        self.assertEqual(self.total(4), (1, 7))

    def test_paged_read(self) -> None:
        with self.conn.cursor("reader") as cursor:
            cursor.execute("SELECT n FROM pages WHERE n > %s ORDER BY n", [100])
            self.assertEqual(cursor.fetchmany(2), [(101,), (102,)])
            cursor.scroll(8)
            self.assertEqual([n for (n,) in cursor], list(range(111, 2501)))

    def test_cancel(self) -> None:
        self.conn.autocommit = True
        with self.assertRaises(errors.QueryCanceled), cancelling(self.conn.cancel_safe):
            self.conn.execute("SELECT pg_sleep(60)")
        self.assertEqual(self.conn.execute("SELECT 1").fetchone(), (1,))

    def test_notify(self) -> None:
        self.conn.execute("LISTEN news")
        self.conn.commit()
        with psycopg.connect() as sender:
            sender.execute("SELECT pg_notify('news', %s)", ["sold"])
        self.assertEqual([n.payload for n in self.conn.notifies(timeout=60, stop_after=1)], ["sold"])

    def test_listing(self) -> None:
        self.assertEqual(self.conn.execute(LIST_COLUMNS).fetchall(), BID_COLUMNS)
        columns = self.conn.execute("SELECT * FROM items").description or []
        self.assertEqual([column.type_display for column in columns], ["int4", "varchar(40)", "int4"])
        info = TypeInfo.fetch(self.conn, "uuid")
        self.assertEqual(info and (info.oid, info.array_oid), (2950, 2951))


if __name__ == "__main__":
    unittest.main()
