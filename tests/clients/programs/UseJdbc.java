import java.io.StringReader;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.sql.*;
import java.time.*;
import java.util.*;
import org.postgresql.PGConnection;
import org.postgresql.util.PGInterval;
import org.postgresql.util.PGobject;

/** JDBC: declared parameter types, and statements that get a name and binary results from their fifth run. */
public class UseJdbc {
  static final String INSERT_BID = "INSERT INTO bids (item, amount) VALUES (?, ?)";

  interface Case {
    void run(Connection conn) throws Exception;
  }

  public static void main(String[] args) throws Exception {
    List<Case> cases = List.of(
        UseJdbc::types, UseJdbc::batch, UseJdbc::copy, UseJdbc::commitAndRollback, UseJdbc::recovery, UseJdbc::generatedKeys,
        UseJdbc::pagedRead, UseJdbc::cancel, UseJdbc::relations, UseJdbc::keys, UseJdbc::resultMetadata, UseJdbc::serverMetadata);
    for (Case each : cases) {
      try (Connection conn = connect("")) {
        each.run(conn);
      }
    }
  }

  static Connection connect(String options) throws SQLException {
    Map<String, String> env = System.getenv();
    String url = "jdbc:postgresql://%s:%s/%s%s".formatted(env.get("PGHOST"), env.get("PGPORT"), env.get("PGDATABASE"), options);
    Properties properties = new Properties();
    for (String name : List.of("user", "password", "sslmode", "sslrootcert")) {
      Optional.ofNullable(env.get("PG" + name.toUpperCase())).ifPresent(value -> properties.put(name, value));
    }
    return DriverManager.getConnection(url, properties);
  }

  static void types(Connection conn) throws Exception {
    PGobject doc = new PGobject();
    doc.setType("jsonb");
    doc.setValue("{\"a\": [1, null]}");
    LocalDateTime stamp = LocalDateTime.parse("2024-02-29T12:30:45.123");
    Object[] sample = {
      true, (short) -32768, 2147483647, -9007199254740993L, 1.5f, 0.1, new BigDecimal("12345678901234567890.0123"),
      "it's \"naïve\" \\ ☃", "AB-1", new byte[] {0, -1, '\\'}, UUID.fromString("0b9f3c1e-5d2a-4e7b-8c6f-1a2b3c4d5e6f"), doc,
      stamp.toLocalDate(), stamp.toLocalTime(), Timestamp.valueOf(stamp), stamp.minusHours(2).atOffset(ZoneOffset.UTC),
      new PGInterval(0, 0, 3, 0, 0, 4), new Integer[] {1, null, 3}, new String[] {"a b", "c,d"},
    };
    PreparedStatement insert = conn.prepareStatement("INSERT INTO samples VALUES (?" + ", ?".repeat(sample.length - 1) + ")");
    PreparedStatement select = conn.prepareStatement("SELECT * FROM seen WHERE flag");
    bind(insert, new Object[sample.length]).execute();
    for (int run = 0; run < 7; run++) {
      expect(1, bind(insert, sample).executeUpdate());
      ResultSet row = select.executeQuery();
      expect(true, row.next());
      for (int i = 0; i < sample.length; i++) {
        expect(sample[i], read(row, i + 1, sample[i].getClass()));
      }
    }
  }

  static Object read(ResultSet row, int column, Class<?> type) throws SQLException {
    if (type == byte[].class) {
      return row.getBytes(column);
    }
    return type.isArray() ? row.getArray(column).getArray() : row.getObject(column, type);
  }

  static void batch(Connection conn) throws Exception {
    try (Connection rewriting = connect("?reWriteBatchedInserts=true")) {
      for (Connection each : List.of(conn, rewriting)) {
        PreparedStatement insert = each.prepareStatement(INSERT_BID);
        for (int i = 0; i < 300; i++) {
          bind(insert, 1, 2).addBatch();
        }
        expect(300, insert.executeBatch().length);
        bind(insert, 1, 100).addBatch();
        bind(insert, 1, -1).addBatch();
        expectFailure("23514", insert::executeBatch);
      }
    }
    expectTotal(conn, 1, "600|1200.00");
  }

  static void copy(Connection conn) throws Exception {
    var copier = conn.unwrap(PGConnection.class).getCopyAPI();
    expect(2L, copier.copyIn("COPY bids (amount, item) FROM STDIN (FORMAT csv)", new StringReader("1.25,2\n2.5,2")));
    StringWriter out = new StringWriter();
    copier.copyOut("COPY (SELECT * FROM totals WHERE item = 2) TO STDOUT (FORMAT csv)", out);
    expect("2,2,3.75,none\n", out.toString());
  }

  static void commitAndRollback(Connection conn) throws Exception {
    conn.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
    conn.setAutoCommit(false);
    bid(conn, 3, 100);
    conn.rollback();
    bid(conn, 3, 5);
    conn.commit();
    conn.setReadOnly(true);
    expect(Connection.TRANSACTION_REPEATABLE_READ, conn.getTransactionIsolation());
    expectTotal(conn, 3, "1|5.00");
    expectFailure("25006", () -> bid(conn, 3, 1));
  }

  static void recovery(Connection conn) throws Exception {
    conn.setAutoCommit(false);
    bid(conn, 4, 7);
    Savepoint savepoint = conn.setSavepoint();
    expectFailure("23514", () -> bid(conn, 4, -1));
    expectFailure("25P02", () -> bid(conn, 4, 1));
    conn.rollback(savepoint);
    conn.commit();
    expectTotal(conn, 4, "1|7.00");
  }

  static void generatedKeys(Connection conn) throws Exception {
    PreparedStatement item = conn.prepareStatement("INSERT INTO items (name) VALUES (?)", Statement.RETURN_GENERATED_KEYS);
    bind(item, "lamp").executeUpdate();
    expectRows(item.getGeneratedKeys(), "id name", "1|lamp");
    PreparedStatement bid = conn.prepareStatement(INSERT_BID, Statement.RETURN_GENERATED_KEYS);
    bind(bid, 5, 1).executeUpdate();
    expectRows(bid.getGeneratedKeys(), "item amount note", "5|1.00|none");
  }

  static void pagedRead(Connection conn) throws Exception {
    conn.setAutoCommit(false);
    PreparedStatement select = conn.prepareStatement("SELECT n FROM pages WHERE n > ? ORDER BY n");
    select.setFetchSize(2);
    expectRows(bind(select, 2495).executeQuery(), "n", "2496", "2497", "2498", "2499", "2500");
  }

  static void cancel(Connection conn) throws Exception {
    Statement statement = conn.createStatement();
    statement.setQueryTimeout(1);
    expectFailure("57014", () -> statement.execute("SELECT pg_sleep(60)"));
    expect(true, conn.isValid(60));
  }

  static void relations(Connection conn) throws Exception {
    DatabaseMetaData meta = conn.getMetaData();
    expectAmong(meta.getCatalogs(), "TABLE_CAT", conn.getCatalog());
    expectRows(meta.getSchemas(), "TABLE_SCHEM", "information_schema", "pg_catalog", "public");
    expectRows(meta.getTables(null, "public", "%", new String[] {"TABLE", "VIEW", "MATERIALIZED VIEW"}), "TABLE_NAME TABLE_TYPE",
        "seen|MATERIALIZED VIEW", "totals|MATERIALIZED VIEW", "bids|TABLE", "items|TABLE", "samples|TABLE", "pages|VIEW");
    expectRows(meta.getColumns(null, null, "bids", "%"), "COLUMN_NAME TYPE_NAME COLUMN_SIZE IS_NULLABLE COLUMN_DEF REMARKS",
        "item|int4|10|NO|null|null", "amount|numeric|10|YES|null|in euros", "note|text|2147483647|YES|'none'::text|null");
    expectRows(meta.getColumns(null, "public", "totals", "%"), "COLUMN_NAME TYPE_NAME", "item|int4", "bids|int8", "total|numeric", "note|text");
    expectAmong(meta.getTablePrivileges(null, "public", "items"), "PRIVILEGE", "SELECT");
    expectAmong(meta.getColumnPrivileges(null, "public", "items", "id"), "PRIVILEGE", "SELECT");
  }

  static void keys(Connection conn) throws Exception {
    DatabaseMetaData meta = conn.getMetaData();
    expectRows(meta.getPrimaryKeys(null, "public", "items"), "COLUMN_NAME KEY_SEQ PK_NAME", "id|1|items_pkey");
    expectRows(meta.getBestRowIdentifier(null, "public", "items", DatabaseMetaData.bestRowSession, false), "COLUMN_NAME", "id");
    expectRows(meta.getIndexInfo(null, "public", "items", false, true), "INDEX_NAME COLUMN_NAME NON_UNIQUE ASC_OR_DESC",
        "items_name_key|name|f|A", "items_pkey|id|f|A", "items_by_stock|stock|t|A");
    expectRows(meta.getImportedKeys(null, "public", "items"), "FK_NAME");
  }

  static void resultMetadata(Connection conn) throws Exception {
    PreparedStatement select = conn.prepareStatement("SELECT id, name AS label FROM items WHERE stock > ?");
    ResultSetMetaData meta = select.getMetaData();
    expect(List.of("items", true, ResultSetMetaData.columnNoNulls), List.of(meta.getTableName(1), meta.isAutoIncrement(1), meta.isNullable(1)));
    expect(List.of("label", "varchar", 40), List.of(meta.getColumnLabel(2), meta.getColumnTypeName(2), meta.getPrecision(2)));
    expect(Types.INTEGER, select.getParameterMetaData().getParameterType(1));
  }

  static void serverMetadata(Connection conn) throws Exception {
    DatabaseMetaData meta = conn.getMetaData();
    expect(List.of(18, 63, "public"), List.of(meta.getDatabaseMajorVersion(), meta.getMaxTableNameLength(), conn.getSchema()));
    expect(Connection.TRANSACTION_READ_COMMITTED, meta.getDefaultTransactionIsolation());
    expect(true, meta.getSQLKeywords().contains("ilike"));
    expectAmong(meta.getTypeInfo(), "TYPE_NAME DATA_TYPE", "int8|-5", "_text|2003");
    expectRows(meta.getFunctions(null, "pg_catalog", "repeat"), "FUNCTION_NAME", "repeat");
    expectRows(meta.getFunctionColumns(null, "pg_catalog", "repeat", "%"), "TYPE_NAME", "text", "text", "int4");
    expectRows(meta.getProcedures(null, "public", "%"), "PROCEDURE_NAME");
    expectRows(meta.getUDTs(null, "public", "money%", null), "TYPE_NAME");
  }

  static PreparedStatement bind(PreparedStatement statement, Object... values) throws SQLException {
    for (int i = 0; i < values.length; i++) {
      statement.setObject(i + 1, values[i]);
    }
    return statement;
  }

  static void bid(Connection conn, int item, int amount) throws SQLException {
    expect(1, bind(conn.prepareStatement(INSERT_BID), item, amount).executeUpdate());
  }

  static void expect(Object want, Object got) {
    if (!Objects.deepEquals(want, got)) {
      throw new AssertionError("got " + got + ", want " + want);
    }
  }

  static void expectTotal(Connection conn, int item, String want) throws SQLException {
    expectRows(bind(conn.prepareStatement("SELECT * FROM totals WHERE item = ?"), item).executeQuery(), "bids total", want);
  }

  static void expectRows(ResultSet result, String columns, String... want) throws SQLException {
    expect(List.of(want), lines(result, columns));
  }

  static void expectAmong(ResultSet result, String columns, String... want) throws SQLException {
    expect(List.of(want), Arrays.stream(want).filter(lines(result, columns)::contains).toList());
  }

  /** Returns the columns that are named, with | between them. */
  static List<String> lines(ResultSet result, String columns) throws SQLException {
    List<String> lines = new ArrayList<>();
    while (result.next()) {
      StringJoiner line = new StringJoiner("|");
      for (String column : columns.split(" ")) {
        line.add(result.getString(column));
      }
      lines.add(line.toString());
    }
    return lines;
  }

  interface Work {
    void run() throws SQLException;
  }

  static void expectFailure(String state, Work work) {
    try {
      work.run();
    } catch (SQLException failure) {
      expect(state, failure.getSQLState());
      return;
    }
    throw new AssertionError("no failure, want " + state);
  }
}
