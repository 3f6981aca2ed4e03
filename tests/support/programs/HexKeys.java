import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;

/** Reads one key a line, in hexadecimal. A blank line is the empty key, and "-" is null. */
final class HexKeys {
  private HexKeys() {}

  static byte[][] read(String path) throws IOException {
    return Files.readAllLines(Path.of(path)).stream()
        .map(line -> line.equals("-") ? null : HexFormat.of().parseHex(line))
        .toArray(byte[][]::new);
  }
}
