import java.lang.reflect.InvocationTargetException;
import java.util.Properties;
import traffic.TrafficArguments;

/** Constructs the named class of consumer with the given config, and prints what happened. */
final class Construct {
  private Construct() {}

  public static void main(String[] words) throws ReflectiveOperationException {
    TrafficArguments arguments = new TrafficArguments(words);
    Properties config = new Properties();
    config.putAll(arguments.config);
    Class<?> kind = Class.forName(arguments.words.get(0));
    try {
      Object consumer = kind.getConstructor(Properties.class).newInstance(config);
      Object metrics = kind.getMethod("metrics").invoke(consumer);
      System.out.println(metrics.toString().contains("keyway-gate-metrics") ? "gated" : "plain");
    } catch (InvocationTargetException refusal) {
      System.out.println(refusal.getCause());
    }
    System.exit(0);
  }
}
