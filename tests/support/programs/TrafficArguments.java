package traffic;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The command line that tests/support/traffic.py gives to a client. */
public final class TrafficArguments {
  public final List<String> words = new ArrayList<>();
  public final Map<String, Object> config = new HashMap<>();

  public TrafficArguments(String[] arguments) {
    for (String each : arguments) {
      String[] sides = each.split("=", 2);
      if (sides.length == 1) {
        words.add(each);
      } else {
        config.put(sides[0], sides[1]);
      }
    }
  }

  /** Returns a consumer's topics, with commas between them. */
  public String topics() {
    return words.get(1);
  }

  public TrafficLog openLog() throws IOException {
    return new TrafficLog(Path.of(words.get(2)));
  }
}
