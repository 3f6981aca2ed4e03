import java.lang.reflect.Method;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.Arrays;

/**
 * Runs a program under a class loader of its own, as a Spring Boot jar or a Flink job is run. The
 * arguments are its class path, its main class, and its own arguments.
 */
final class Isolated {
  private Isolated() {}

  public static void main(String[] words)
      throws MalformedURLException, ReflectiveOperationException {
    String[] paths = words[0].split(":");
    URL[] urls = new URL[paths.length];
    for (int at = 0; at < paths.length; ++at) {
      urls[at] = Path.of(paths[at]).toUri().toURL();
    }
    ClassLoader loader = new URLClassLoader(urls);
    Thread.currentThread().setContextClassLoader(loader);
    Method main = loader.loadClass(words[1]).getMethod("main", String[].class);
    main.setAccessible(true);
    main.invoke(null, (Object) Arrays.copyOfRange(words, 2, words.length));
  }
}
