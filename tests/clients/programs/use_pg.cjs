// node-postgres: unnamed statements and text values. This is CommonJS so that NODE_PATH finds the packages.
const assert = require("node:assert/strict");
const { Readable } = require("node:stream");
const { text } = require("node:stream/consumers");
const { pipeline } = require("node:stream/promises");
const { after, before, test } = require("node:test");
const pg = require("pg");
const copy = require("pg-copy-streams");
const Cursor = require("pg-cursor");

const client = new pg.Client();
before(() => client.connect());
after(() => client.end());

const rows = async (text, ...values) => (await client.query({ text, values, rowMode: "array" })).rows;
const bid = (item, amount) => client.query({ name: "bid", text: "INSERT INTO bids VALUES ($1, $2)", values: [item, amount] });
const total = (item) => rows("SELECT bids, total FROM totals WHERE item = $1", item);

test("types", async () => {
  const sample = {
    flag: true,
    small: -32768,
    medium: 2147483647,
    big: "-9007199254740993",
    single: 1.5,
    wide: 0.1,
    exact: "12345678901234567890.0123",
    words: 'it\'s "naïve" \\ ☃',
    code: "AB-1",
    raw: Buffer.from([0, 0xff, 0x5c]),
    id: "0b9f3c1e-5d2a-4e7b-8c6f-1a2b3c4d5e6f",
    doc: { a: [1, null] },
    day: new Date(2024, 1, 29),
    clock: "12:30:45.123",
    stamp: new Date(2024, 1, 29, 12, 30, 45, 123),
    instant: new Date("2024-02-29T12:30:45.123+02:00"),
    span: "3 days 4 seconds",
    numbers: [1, null, 3],
    tags: ["a b", "c,d"],
  };
  const values = Object.values(sample);
  const insert = `INSERT INTO samples VALUES (${values.map((_, i) => `$${i + 1}`)})`;
  await rows(insert, ...values);
  await rows(insert, ...values.map(() => null));
  const [seen] = (await client.query("SELECT * FROM seen WHERE id = $1", [sample.id])).rows;
  assert.deepEqual({ ...seen, span: { ...seen.span } }, { ...sample, span: { days: 3, seconds: 4 } });
});

test("batch", async () => {
  const amounts = Array(150).fill(2);
  await rows(`INSERT INTO bids VALUES ${amounts.map((_, i) => `(1, $${i + 1})`)}`, ...amounts);
  const result = await client.query("INSERT INTO bids SELECT * FROM unnest($1::int[], $2::numeric[])", [amounts.map(() => 1), amounts]);
  assert.equal(result.rowCount, 150);
  assert.deepEqual(await total(1), [["300", "600.00"]]);
});

test("copy", async () => {
  await pipeline(Readable.from(["1.25,2\n2", ".5,2"]), client.query(copy.from("COPY bids (amount, item) FROM STDIN CSV")));
  assert.equal(await text(client.query(copy.to("COPY (SELECT * FROM totals WHERE item = 2) TO STDOUT"))), "2\t2\t3.75\tnone\n");
});

test("commit and rollback", async () => {
  for (const end of ["ROLLBACK", "COMMIT"]) {
    await client.query("BEGIN");
    await bid(3, 5);
    await client.query(end);
  }
  assert.deepEqual(await total(3), [["1", "5.00"]]);
});

test("recovery", async () => {
  await client.query("BEGIN");
  await bid(4, 100);
  await assert.rejects(bid(4, -1), { code: "23514", constraint: "bids_amount_check" });
  await assert.rejects(bid(4, 1), { code: "25P02" });
  assert.equal((await client.query("COMMIT")).command, "ROLLBACK");
  await bid(4, 7);
  assert.deepEqual(await total(4), [["1", "7.00"]]);
});

test("paged read", async () => {
  const cursor = client.query(new Cursor("SELECT n FROM pages WHERE n > $1 ORDER BY n", [100]));
  assert.deepEqual(await cursor.read(2), [{ n: 101 }, { n: 102 }]);
  assert.deepEqual((await cursor.read(2000)).at(-1), { n: 2102 });
  assert.equal((await cursor.read(2000)).length, 398);
  await cursor.close();
});

// The driver's way to cancel is pg_cancel_backend, from another connection.
test("cancel", async (t) => {
  const pool = new pg.Pool();
  t.after(() => pool.end());
  const cancelled = assert.rejects(client.query("SELECT pg_sleep(60)"), { code: "57014" });
  const cancel = "SELECT pg_cancel_backend(pid) FROM pg_stat_activity WHERE pid = $1 AND query LIKE '%pg_sleep%'";
  while ((await pool.query(cancel, [client.processID])).rowCount === 0);
  await cancelled;
  assert.deepEqual(await rows("SELECT 1"), [[1]]);
});

test("listing", async () => {
  const query = "SELECT column_name, udt_name FROM information_schema.columns WHERE table_name = $1 ORDER BY ordinal_position";
  assert.deepEqual(await rows(query, "bids"), [["item", "int4"], ["amount", "numeric"], ["note", "text"]]);
});
