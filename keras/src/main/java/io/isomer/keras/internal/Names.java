package io.isomer.keras.internal;

import io.isomer.keras.Layer;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** The names that Keras derives from classes. */
public final class Names {
  private static final Pattern WORD = Pattern.compile("(.)([A-Z][a-z]+)");
  private static final Pattern CAPITAL = Pattern.compile("([a-z])([A-Z])");

  private final Map<String, Integer> counts = new HashMap<>();

  /** As in p_re_lu and conv2d. A registered name loses its package, the part up to the ">". */
  public static String snakeCase(String className) {
    String words = WORD.matcher(simple(className)).replaceAll("$1_$2");
    return CAPITAL.matcher(words).replaceAll("$1_$2").toLowerCase(Locale.ROOT);
  }

  public static String simple(String className) {
    return className.substring(className.lastIndexOf('>') + 1);
  }

  /** Gives dense, then dense_1, and so on. */
  public String next(String stem) {
    int count = counts.merge(stem, 1, Integer::sum) - 1;
    return count == 0 ? stem : stem + "_" + count;
  }

  /** The next key of a layer in a list, in a weights file. It goes by the Python class. */
  public String next(Layer layer) {
    return next(
        snakeCase(layer.className().replace("GroupQueryAttention", "GroupedQueryAttention")));
  }

  /** A file's text, safe for a terminal. */
  public static String printable(String text) {
    return text.replaceAll("[\\p{Cc}\\p{Cf}]", "?");
  }
}
