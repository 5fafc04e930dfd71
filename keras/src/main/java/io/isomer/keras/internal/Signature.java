package io.isomer.keras.internal;

import io.isomer.keras.Config;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The options that a class takes. The text has one word for each:
 *
 * <ul>
 *   <li>{@code units} must be given, and {@code use_bias=true} has a default, in JSON or as a word.
 *   <li>{@code !lora_rank=null} is supported only at its default.
 *   <li>{@code ~input_length} is from an older Keras, and never had an effect on results.
 *   <li>{@code @kernel=zeros} stands for that weight's initializer, regularizer and constraint.
 *   <li>{@code *} allows any other option.
 * </ul>
 */
public final class Signature {
  private final Map<String, @Nullable Object> defaults = new LinkedHashMap<>();
  private final Map<String, @Nullable Object> fixed = new HashMap<>();
  private final Set<String> required = new LinkedHashSet<>();
  private final Set<String> obsolete = new HashSet<>();

  public Signature(String text, Map<String, ? extends @Nullable Object> moreDefaults) {
    for (String word : text.trim().split("\\s+", -1)) {
      String[] parts = word.split("=", 2);
      Object value = parts.length == 1 ? null : literal(parts[1]);
      if (word.startsWith("@")) {
        String weight = parts[0].substring(1);
        defaults.put(weight + "_initializer", value);
        defaults.put(weight + "_regularizer", null);
        defaults.put(weight + "_constraint", null);
      } else if (word.startsWith("!")) {
        fixed.put(parts[0].substring(1), value);
      } else if (word.startsWith("~")) {
        obsolete.add(word.substring(1));
      } else if (parts.length == 2 || word.equals("*")) {
        defaults.put(parts[0], value);
      } else if (!word.isEmpty()) {
        required.add(word);
      }
    }
    defaults.putAll(moreDefaults);
  }

  private static @Nullable Object literal(String text) {
    return text.matches("null|true|false|[-\\d\\[].*") ? Json.parse(text) : text;
  }

  /** What is wrong with the options of a config. */
  public List<String> problems(Config config) {
    List<String> problems = new ArrayList<>();
    config
        .options()
        .forEach(
            (name, value) -> {
              if (fixed.containsKey(name)) {
                if (value != null && !value.equals(fixed.get(name))) {
                  problems.add(name + "=" + value + " is not supported");
                }
              } else if (!takes(name) && !obsolete.contains(name)) {
                problems.add("unknown option \"" + name + '"');
              }
            });
    required.stream()
        .filter(name -> !config.options().containsKey(name))
        .forEach(name -> problems.add("the option \"" + name + "\" is missing"));
    return problems;
  }

  private boolean takes(String name) {
    return required.contains(name) || defaults.containsKey(name) || defaults.containsKey("*");
  }

  /** Without the options that have no effect, and with floats where Keras may insist on them. */
  public Config trimmed(Config config) {
    Map<String, @Nullable Object> kept = new LinkedHashMap<>(config.options());
    kept.keySet().removeIf(name -> !takes(name));
    kept.replaceAll(
        (name, value) ->
            defaults.get(name) instanceof Double && value instanceof Long whole
                ? (Object) whole.doubleValue()
                : value);
    return new Config(config.className(), config.module(), kept);
  }

  /** With a value for every option. */
  public Config completed(Config config) {
    return new Config(config.className(), config.module(), defaults).with(config.options());
  }

  String names() {
    return Stream.concat(required.stream(), defaults.keySet().stream())
        .collect(Collectors.joining(", "));
  }
}
