package io.keyway;

import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.stream.IntStream;

/** The remedy for a misspelt name. */
final class Nearest {
  private Nearest() {}

  /** {@code names} is not empty. */
  static String suggest(String typed, Collection<String> names) {
    String start = typed.substring(0, Math.min(typed.length(), 100));
    String nearest =
        Collections.min(names, Comparator.comparingInt(name -> editDistance(start, name)));
    return "did you mean " + nearest + "? Choose from " + String.join(", ", names);
  }

  private static int editDistance(String from, String to) {
    int[] row = IntStream.rangeClosed(0, to.length()).toArray();
    for (char letter : from.toCharArray()) {
      int diagonal = row[0]++;
      for (int at = 1; at < row.length; at++) {
        int replaced = diagonal + (letter == to.charAt(at - 1) ? 0 : 1);
        diagonal = row[at];
        row[at] = Math.min(replaced, Math.min(row[at], row[at - 1]) + 1);
      }
    }
    return row[to.length()];
  }
}
