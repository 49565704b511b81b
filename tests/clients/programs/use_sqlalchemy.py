"""SQLAlchemy and pandas: reflection, Core, the ORM and data frames. The first argument names the driver."""

import sys
import unittest

import pandas as pd
import sqlalchemy as sa
from common import NULLS, SAMPLE, sample_row
from sqlalchemy import orm

engine = sa.create_engine(f"postgresql+{sys.argv.pop(1)}://", pool_pre_ping=True)


class Base(orm.DeclarativeBase):
    pass


class Seller(Base):
    __tablename__ = "sellers"
    id: orm.Mapped[int] = orm.mapped_column(primary_key=True)
    name: orm.Mapped[str] = orm.mapped_column(sa.String(20), index=True)


def reflect(name: str) -> sa.Table:
    return sa.Table(name, sa.MetaData(), autoload_with=engine)


def total(item: int) -> list[tuple[object, ...]]:
    totals = reflect("totals")
    with engine.connect() as conn:
        return [tuple(row) for row in conn.execute(sa.select(totals.c.bids, totals.c.total).filter_by(item=item))]


class SQLAlchemy(unittest.TestCase):
    def test_types(self) -> None:
        samples, seen = reflect("samples"), reflect("seen")
        with engine.begin() as conn:
            conn.execute(samples.insert(), SAMPLE)
            conn.execute(samples.insert())
        with engine.connect() as conn:
            self.assertEqual(conn.execute(seen.select().order_by(seen.c.flag)).all(), [sample_row(), NULLS])

    def test_batch_commit_rollback_and_recovery(self) -> None:
        insert, rows = reflect("bids").insert(), [{"item": 1, "amount": 2}] * 300
        with engine.connect() as conn:
            conn.execute(insert, rows)
            conn.rollback()
            conn.execute(insert, rows)
            with self.assertRaises(sa.exc.IntegrityError), conn.begin_nested():
                conn.execute(insert, {"item": 1, "amount": -1})
            conn.commit()
        self.assertEqual(total(1), [(300, 600)])

    def test_orm(self) -> None:
        Base.metadata.create_all(engine)
        self.addCleanup(Base.metadata.drop_all, engine)
        with orm.Session(engine) as session:
            ann, bob = Seller(name="Ann"), Seller(name="Bob")
            session.add_all([ann, bob])
            session.commit()
            bob.name = "Rob"
            session.delete(ann)
            session.commit()
            self.assertEqual([(s.id, s.name) for s in session.scalars(sa.select(Seller))], [(2, "Rob")])

    def test_pandas(self) -> None:
        bids = pd.DataFrame({"item": [2, 2, 3], "amount": [1.25, 2.5, 4.0]})
        bids.to_sql("bids", engine, if_exists="append", index=False)
        frame = pd.read_sql("SELECT item, total FROM totals WHERE item > %(low)s ORDER BY item", engine, params={"low": 1})
        self.assertEqual(frame.to_dict("list"), {"item": [2, 3], "total": [3.75, 4.0]})
        self.assertEqual(pd.read_sql("totals", engine, index_col="item").loc[2, "bids"], 2)

    def test_paged_read(self) -> None:
        with engine.connect().execution_options(stream_results=True) as conn:
            pages = pd.read_sql("SELECT n FROM pages ORDER BY n", conn, chunksize=1000)
            self.assertEqual([(len(page), page["n"].max()) for page in pages], [(1000, 1000), (1000, 2000), (500, 2500)])

    def test_relations(self) -> None:
        inspector = sa.inspect(engine)
        self.assertEqual(inspector.get_schema_names(), ["information_schema", "public"])
        self.assertEqual(sorted(inspector.get_table_names()), ["bids", "items", "samples"])
        self.assertEqual(sorted(inspector.get_materialized_view_names()), ["seen", "totals"])
        self.assertEqual(inspector.get_view_names(), ["pages"])
        self.assertEqual(inspector.get_sequence_names(), ["items_id_seq"])
        self.assertIn("generate_series(1, 2500)", inspector.get_view_definition("pages"))
        self.assertFalse(inspector.has_table("nothing"))
        everything = sa.MetaData()
        everything.reflect(engine, views=True)
        self.assertEqual(len(everything.tables), 6)

    def test_columns(self) -> None:
        columns = sa.inspect(engine).get_columns("bids")
        self.assertEqual(
            [(c["name"], str(c["type"]), c["nullable"], c["default"], c["comment"]) for c in columns],
            [
                ("item", "INTEGER", False, None, None),
                ("amount", "NUMERIC(10, 2)", True, None, "in euros"),
                ("note", "TEXT", True, "'none'::text", None),
            ],
        )

    def test_constraints(self) -> None:
        inspector = sa.inspect(engine)
        self.assertEqual(inspector.get_columns("items")[0]["identity"]["maxvalue"], 2147483647)
        self.assertEqual(inspector.get_pk_constraint("items")["constrained_columns"], ["id"])
        self.assertEqual([u["column_names"] for u in inspector.get_unique_constraints("items")], [["name"]])
        self.assertEqual([c["sqltext"] for c in inspector.get_check_constraints("items")], ["stock >= 0"])
        self.assertEqual(inspector.get_foreign_keys("items"), [])
        self.assertEqual(
            [(i["name"], i["column_names"], i["unique"]) for i in inspector.get_indexes("items")],
            [("items_by_stock", ["stock"], False), ("items_name_key", ["name"], True)],
        )


if __name__ == "__main__":
    unittest.main()
