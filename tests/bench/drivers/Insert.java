import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.*;
import java.time.LocalDateTime;
import java.util.List;
import org.postgresql.PGConnection;
import org.postgresql.copy.PGCopyOutputStream;

/** Times inserts through JDBC. See driverProgram in cases_drivers.go. */
public class Insert {
  static final String INSERT = "INSERT INTO bid VALUES (?, ?, ?, ?)";

  record Bid(int item, long bidder, LocalDateTime time, double price) {
    static Bid parse(String line) {
      String[] fields = line.split(",");
      return new Bid(Integer.parseInt(fields[0]), Long.parseLong(fields[1]),
          LocalDateTime.parse(fields[2].replace(' ', 'T')), Double.parseDouble(fields[3]));
    }

    PreparedStatement bind(PreparedStatement insert) throws SQLException {
      insert.setInt(1, item);
      insert.setLong(2, bidder);
      insert.setObject(3, time);
      insert.setDouble(4, price);
      return insert;
    }
  }

  public static void main(String[] args) throws Exception {
    URI url = URI.create(args[0]);
    List<Bid> bids = Files.readAllLines(Path.of(args[2])).stream().map(Bid::parse).toList();
    String address = "jdbc:postgresql://%s:%d%s".formatted(url.getHost(), url.getPort(), url.getPath());
    try (Connection conn = DriverManager.getConnection(address, url.getUserInfo(), "")) {
      long start = 0;
      for (int round = 0; round < 2; round++) { // The first gives the JIT compiler time.
        start = System.nanoTime();
        switch (args[1]) {
          case "single" -> single(conn, bids);
          case "batch" -> batch(conn, bids, Integer.parseInt(args[3]));
          case "copy" -> copy(conn, bids);
          default -> throw new IllegalArgumentException(args[1]);
        }
      }
      System.out.println((System.nanoTime() - start) / 1e9);
    }
  }

  static void single(Connection conn, List<Bid> bids) throws SQLException {
    PreparedStatement insert = conn.prepareStatement(INSERT);
    for (Bid bid : bids) {
      bid.bind(insert).executeUpdate();
    }
  }

  static void batch(Connection conn, List<Bid> bids, int batchRows) throws SQLException {
    conn.setAutoCommit(false);
    PreparedStatement insert = conn.prepareStatement(INSERT);
    for (int from = 0; from < bids.size(); from += batchRows) {
      for (Bid bid : bids.subList(from, Math.min(from + batchRows, bids.size()))) {
        bid.bind(insert).addBatch();
      }
      insert.executeBatch();
      conn.commit();
    }
  }

  static void copy(Connection conn, List<Bid> bids) throws Exception {
    try (var out = new PGCopyOutputStream(conn.unwrap(PGConnection.class), "COPY bid FROM STDIN (FORMAT csv)")) {
      for (Bid bid : bids) {
        out.write((bid.item + "," + bid.bidder + "," + bid.time + "," + bid.price + "\n").getBytes(StandardCharsets.UTF_8));
      }
    }
  }
}
