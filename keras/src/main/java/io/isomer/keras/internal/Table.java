package io.isomer.keras.internal;

import io.isomer.keras.Config;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The classes of one sort, such as layers or losses, by name, with the options that each takes. */
public final class Table<T> {
  /** The module of a user's class. */
  public static final String USERS = "__main__";

  /** The module of a layer that only Java has. */
  public static final String WRAPPED = "isomer";

  private final String noun;
  private final String module;
  private final String commonOptions;
  private final Map<String, Entry<T>> builtIn = new HashMap<>();
  private final Map<String, Entry<T>> registered = new ConcurrentHashMap<>();

  /** Its signature is parsed at first use, since a model uses few of the classes. */
  public record Entry<T>(String className, String module, Supplier<Signature> signature, T value) {
    /** Leaves out the options that {@link Signature#problems} names. */
    public Bound<T> bind(Config config) {
      Signature options = signature.get();
      Config given = options.trimmed(new Config(className, module, config.options()));
      return new Bound<>(given, options.completed(given), value);
    }
  }

  /**
   * A class with its options.
   *
   * @param given the options that were set. Only those are saved, so that an older Keras can load
   *     the file.
   * @param config all options
   */
  public record Bound<T>(Config given, Config config, T value) {}

  public Table(String noun, String module, String commonOptions) {
    this.noun = noun;
    this.module = module;
    this.commonOptions = commonOptions;
  }

  /** Adds a class, given with its aliases, and the text of its {@link Signature}. */
  public void add(String names, String options, T value) {
    add(module, names, options, value);
  }

  public void add(String otherModule, String names, String options, T value) {
    String[] all = names.split(" ", -1);
    Entry<T> entry = new Entry<>(all[0], otherModule, signature(options, Map.of()), value);
    Arrays.stream(all).forEach(name -> builtIn.put(key(name), entry));
  }

  public void register(String name, Map<String, ? extends @Nullable Object> defaults, T value) {
    Config checked = Config.of(name).with(defaults);
    registered.put(name, new Entry<>(name, USERS, signature("", checked.options()), value));
  }

  private Supplier<Signature> signature(String options, Map<String, @Nullable Object> more) {
    Map<String, Signature> once = new ConcurrentHashMap<>();
    return () ->
        once.computeIfAbsent(options, own -> new Signature(commonOptions + " " + own, more));
  }

  /** Keras names most things twice, as in GlorotUniform and glorot_uniform. */
  private static String key(String name) {
    return name.replace("_", "").toLowerCase(Locale.ROOT);
  }

  /** A user's class may have the name of a built-in one, so the module decides. */
  public Entry<T> entry(Config config) {
    String name = config.className();
    boolean keras = config.module().matches("(tf_)?keras(\\..*)?");
    Entry<T> entry = keras ? null : registered.get(name);
    if (entry == null && (keras || config.module().isEmpty())) {
      entry = builtIn.get(key(name));
    }
    if (entry == null) {
      boolean users = !keras && !config.module().isEmpty();
      throw new IllegalArgumentException(
          "unknown " + noun + " \"" + name + '"' + (users ? ", which is not Keras's own" : ""));
    }
    return entry;
  }

  /** The class of a name or a config, which must have only options that it takes. */
  public Bound<T> get(@Nullable Object identifier) {
    Config config =
        identifier instanceof Config given ? given : Config.of(String.valueOf(identifier));
    Entry<T> entry = entry(config);
    List<String> problems = entry.signature.get().problems(config);
    if (!problems.isEmpty()) {
      throw new IllegalArgumentException(
          entry.className
              + ": "
              + String.join("; ", problems)
              + ". It takes "
              + entry.signature.get().names());
    }
    return entry.bind(config);
  }

  public boolean isRegistered(String name) {
    return registered.containsKey(name);
  }

  /** The built-in classes, in order. */
  public List<String> names() {
    return builtIn.values().stream().map(Entry::className).distinct().sorted().toList();
  }
}
