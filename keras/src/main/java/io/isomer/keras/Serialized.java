package io.isomer.keras;

import io.isomer.keras.internal.Names;
import io.isomer.keras.internal.Table;
import io.isomer.keras.internal.Trees;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Keras's JSON for objects, to and from {@link Config}s. */
final class Serialized {
  static final String TENSOR = "__keras_tensor__";

  private Serialized() {}

  static boolean isTensor(Config config) {
    return config.className().equals(TENSOR);
  }

  /** An object's class and module, without its options. */
  static Config head(@Nullable Object json) {
    if (!(Trees.at(json, "class_name") instanceof String className)) {
      throw new IllegalArgumentException("its config is damaged: an object has no class_name");
    }
    String module =
        json instanceof Map<?, ?> map && map.containsKey("module")
            ? Objects.toString(map.get("module"), Table.USERS)
            : "";
    boolean registered =
        Trees.at(json, "registered_name") instanceof String name
            && name.contains(">")
            && !module.matches("(tf_)?keras(\\..*)?");
    return new Config(
        registered ? String.valueOf(Trees.at(json, "registered_name")) : className,
        module,
        Map.of());
  }

  static Config config(@Nullable Object json) {
    return head(json).with(Trees.mapValues(Trees.at(json, "config"), Serialized::value));
  }

  /** Any JSON, with configs for its objects, names for its functions, and lists for its tuples. */
  static @Nullable Object value(@Nullable Object json) {
    if (json instanceof List<?> list) {
      return list.stream().map(Serialized::value).toList();
    } else if (!(json instanceof Map)) {
      return json;
    }
    Object className = Trees.at(json, "class_name");
    Object options = Trees.at(json, "config");
    if ("__tuple__".equals(className) || "TensorShape".equals(className)) {
      return value(
          options instanceof Map
              ? Trees.at(options, "value")
              : options == null ? Trees.at(json, "items") : options);
    } else if ("function".equals(className)) {
      return String.valueOf(options);
    }
    return className instanceof String && (options == null || options instanceof Map)
        ? config(json)
        : className instanceof String ? head(json) : Trees.mapValues(json, Serialized::value);
  }

  /** The inverse of {@link #value}, given the JSON of layers and of KerasTensors. */
  static @Nullable Object json(@Nullable Object value, UnaryOperator<Object> others) {
    return Trees.map(
        value, leaf -> leaf instanceof Config config ? object(config, others) : others.apply(leaf));
  }

  static Map<String, @Nullable Object> object(Config config, UnaryOperator<Object> others) {
    String module = config.module();
    Map<String, @Nullable Object> json =
        Trees.of(
            "class_name",
            Names.simple(config.className()),
            "config",
            json(config.options(), others));
    if (!module.isEmpty()) {
      json.put("module", module.equals(Table.USERS) ? null : module);
      json.put(
          "registered_name", module.matches("keras(?!\\.src)(\\..*)?") ? null : config.className());
    }
    return json;
  }
}
