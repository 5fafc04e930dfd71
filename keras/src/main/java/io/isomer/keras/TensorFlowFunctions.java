package io.isomer.keras;

import io.isomer.keras.internal.Literals;
import io.isomer.keras.internal.Trees;
import io.isomer.keras.internal.layers.Operations;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Rewrites the TensorFlow functions in a Keras 2 graph as calls of {@code keras.ops}. */
final class TensorFlowFunctions {
  private static final Map<String, String> OPS = new HashMap<>();

  private static final Map<String, String> ARGUMENTS =
      Map.of("y", "x2", "bias", "x2", "shape", "newshape", "perm", "axes", "slice_spec", "key");

  static {
    for (String op :
        "add subtract multiply maximum minimum negative exp log sqrt square tanh sigmoid"
            .split(" ", -1)) {
      OPS.put("math." + op, op);
    }
    List.of("mean", "sum", "max", "min").forEach(op -> OPS.put("math.reduce_" + op, op));
    List.of("relu", "softmax").forEach(op -> OPS.put("nn." + op, op));
    List.of("squeeze", "transpose").forEach(op -> OPS.put("compat.v1." + op, op));
    List.of("cast", "expand_dims", "reshape").forEach(op -> OPS.put(op, op));
    OPS.putAll(
        Map.of(
            "__operators__.add", "add",
            "__operators__.getitem", "get_item",
            "concat", "concatenate",
            "math.abs", "absolute",
            "math.pow", "power",
            "math.truediv", "true_divide",
            "nn.bias_add", "add"));
  }

  private TensorFlowFunctions() {}

  /** The JSON of a layer as Keras 3 would have it, or unchanged if it is no known function. */
  static @Nullable Object asOperation(@Nullable Object json) {
    String op = OPS.get(String.valueOf(Trees.at(json, "config", "function")));
    List<@Nullable Object> calls = Trees.array(Trees.at(json, "inbound_nodes"));
    if (op == null
        || !String.valueOf(Trees.at(json, "class_name")).endsWith("OpLambda")
        || calls.size() != 1) {
      return json;
    }
    Object call = Keras2.call(Trees.array(calls.get(0)));
    List<@Nullable Object> inputs = Trees.array(Trees.at(call, Keras2.INPUTS));
    Map<String, @Nullable Object> given = Trees.object(Trees.at(call, "kwargs"));
    given.remove("name");
    given.remove("data_format", "NHWC");
    given.remove("conjugate", false);
    Map<String, @Nullable Object> others = new LinkedHashMap<>();
    given.forEach((name, value) -> others.put(ARGUMENTS.getOrDefault(name, name), value));
    others.computeIfPresent("key", (name, value) -> subscripts(value));
    if (inputs.size() == 2 && !op.equals("concatenate")) {
      others.put("x2", inputs.get(1));
    }
    Operations.Described described =
        Operations.describe(
            op,
            op.equals("concatenate")
                ? inputs
                : Literals.asOperand(Objects.requireNonNull(inputs.get(0))),
            others);
    Map<String, @Nullable Object> layer =
        Serialized.object(
            described.config().with("name", Trees.at(json, "config", "name")), same -> same);
    layer.put(
        "inbound_nodes",
        List.of(
            Serialized.json(
                Trees.of("args", described.arguments(), "kwargs", described.keywords()),
                same -> same)));
    return layer;
  }

  private static List<@Nullable Object> subscripts(Object key) {
    List<@Nullable Object> parts =
        new ArrayList<>(key instanceof List ? Trees.array(key) : List.of(key));
    parts.replaceAll(
        part ->
            part instanceof Map<?, ?> map
                ? map.containsKey("start")
                    ? Config.of("__slice__").with(Trees.object(map))
                    : Config.of("__ellipsis__")
                : part);
    return parts;
  }
}
