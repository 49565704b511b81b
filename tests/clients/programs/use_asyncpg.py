"""asyncpg: named statements, inferred parameter types, and binary values both ways."""

import asyncio
import io
import json
import unittest
from decimal import Decimal

import asyncpg
from common import BID_COLUMNS, DOC, LIST_COLUMNS, NULLS, sample_row

INSERT_BID = "INSERT INTO bids (item, amount) VALUES ($1, $2)"


class Asyncpg(unittest.IsolatedAsyncioTestCase):
    async def asyncSetUp(self) -> None:
        asyncio.get_running_loop().set_debug(False)
        self.conn = await asyncpg.connect()
        self.addAsyncCleanup(self.conn.close)

    async def rows(self, query: str, *args: object) -> list[tuple[object, ...]]:
        return [tuple(record) for record in await self.conn.fetch(query, *args)]

    async def total(self, item: int) -> list[tuple[object, ...]]:
        return await self.rows("SELECT bids, total FROM totals WHERE item = $1", item)

    async def test_types(self) -> None:
        rows = [sample_row(json.dumps(DOC)), NULLS]
        placeholders = ", ".join(f"${i + 1}" for i in range(len(NULLS)))
        await self.conn.executemany(f"INSERT INTO samples VALUES ({placeholders})", rows)
        await self.conn.copy_records_to_table("samples", records=rows)
        self.assertEqual(await self.rows("SELECT * FROM seen ORDER BY flag"), rows)

    async def test_batch(self) -> None:
        with self.assertRaises(asyncpg.CheckViolationError):
            await self.conn.executemany(INSERT_BID, [(1, 2)] * 299 + [(1, -1)])
        await self.conn.executemany(INSERT_BID, [(1, 2)] * 300)
        self.assertEqual(await self.total(1), [(300, 600)])

    async def test_copy(self) -> None:
        tag = await self.conn.copy_records_to_table("bids", records=[(Decimal("1.25"), 2)], columns=["amount", "item"])
        self.assertEqual(tag, "COPY 1")
        await self.conn.copy_to_table("bids", source=io.BytesIO(b"2;2.5;z\n"), format="csv", delimiter=";")
        out = io.BytesIO()
        await self.conn.copy_from_query("SELECT * FROM totals WHERE item = $1", 2, output=out, format="csv")
        self.assertEqual(out.getvalue(), b"2,2,3.75,z\n")

    async def test_commit_rollback_and_recovery(self) -> None:
        with self.assertRaises(asyncpg.NotNullViolationError):
            async with self.conn.transaction():
                await self.conn.execute(INSERT_BID, 3, 100)
                await self.conn.execute(INSERT_BID, None, 1)
        async with self.conn.transaction(isolation="repeatable_read"):
            await self.conn.execute(INSERT_BID, 3, 5)
            with self.assertRaises(asyncpg.UndefinedColumnError):
                async with self.conn.transaction():
                    await self.conn.execute(INSERT_BID, 3, 10)
                    await self.conn.fetch("SELECT nothing FROM totals")
        self.assertEqual(await self.total(3), [(1, 5)])

    async def test_paged_read(self) -> None:
        query = "SELECT n FROM pages WHERE n > $1 ORDER BY n"
        self.assertEqual(await self.conn.fetchval(query, 100), 101)
        async with self.conn.transaction():
            self.assertEqual([row["n"] async for row in self.conn.cursor(query, 100)], list(range(101, 2501)))
            cursor = await self.conn.cursor(query, 100)
            self.assertEqual(await cursor.forward(9), 9)
            self.assertEqual((await cursor.fetchrow())["n"], 110)

    async def test_cancel(self) -> None:
        with self.assertRaises(asyncio.TimeoutError):
            await self.conn.execute("SELECT pg_sleep(600)", timeout=0.5)
        self.assertEqual(await self.conn.fetchval("SELECT 1", timeout=60), 1)

    async def test_pool_resets_a_connection(self) -> None:
        async with asyncpg.create_pool(min_size=1, max_size=1) as pool:
            pid = await pool.fetchval("SELECT pg_backend_pid()")
            await pool.execute("SET statement_timeout = '1h'")
            row = await pool.fetchrow("SELECT pg_backend_pid(), current_setting('statement_timeout')")
            self.assertEqual(tuple(row), (pid, "0"))

    async def test_statement_follows_a_new_column(self) -> None:
        await self.conn.execute("CREATE TABLE growing (a integer); INSERT INTO growing VALUES (1)")
        self.assertEqual(await self.rows("SELECT * FROM growing"), [(1,)])
        await self.conn.execute("ALTER TABLE growing ADD COLUMN b text DEFAULT 'new'")
        self.assertEqual(await self.rows("SELECT * FROM growing"), [(1, "new")])

    async def test_listing(self) -> None:
        self.assertEqual(await self.rows(LIST_COLUMNS), BID_COLUMNS)
        statement = await self.conn.prepare("SELECT total FROM totals WHERE item = ANY($1) LIMIT $2")
        self.assertEqual([type_.name for type_ in statement.get_parameters()], ["int4[]", "int8"])
        self.assertEqual([(a.name, a.type.name) for a in statement.get_attributes()], [("total", "numeric")])


if __name__ == "__main__":
    unittest.main()
