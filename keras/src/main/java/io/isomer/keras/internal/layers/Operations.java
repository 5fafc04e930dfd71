package io.isomer.keras.internal.layers;

import io.isomer.DType;
import io.isomer.OpRegistry;
import io.isomer.Span;
import io.isomer.Tensor;
import io.isomer.keras.Call;
import io.isomer.keras.Config;
import io.isomer.keras.Formula;
import io.isomer.keras.internal.Dims;
import io.isomer.keras.internal.Kind;
import io.isomer.keras.internal.Literals;
import io.isomer.keras.internal.Signature;
import io.isomer.keras.internal.Table;
import io.isomer.keras.internal.Trees;
import io.isomer.keras.internal.rules.Activations;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The calls of {@code keras.ops} in a graph, which Keras stores as layers. */
public final class Operations {
  private static final Map<String, String> BY_CLASS =
      OpRegistry.names().stream().collect(Collectors.toMap(Operations::key, name -> name));

  /** The operations whose class is not named after them. */
  private static final Map<String, String> RENAMED =
      Map.of(
          "BatchNorm",
          "batch_normalization",
          "LayerNorm",
          "layer_normalization",
          "RMSNorm",
          "rms_normalization",
          "ConvertToTensor",
          "copy");

  private Operations() {}

  public static boolean isOne(Config config) {
    return config.module().matches("keras(\\.src)?\\.(ops|activations)(\\..*)?");
  }

  private static String key(String name) {
    return name.replace("_", "").toLowerCase(Locale.ROOT);
  }

  private static @Nullable String nameOf(String module, String className) {
    String inFamily =
        BY_CLASS.get(module.substring(module.lastIndexOf('.') + 1) + "." + key(className));
    return inFamily != null
        ? inFamily
        : RENAMED.getOrDefault(className, BY_CLASS.get(key(className)));
  }

  public static Table.Entry<Kind> entry(Config config) {
    String className = config.className();
    if (config.module().contains("activations")) {
      Formula formula =
          call ->
              className.equals("ReLU")
                  ? Activations.relu(call.backend(), call.config(), call.input())
                  : Activations.TABLE.get(className).value().apply(call.backend(), call.input());
      return entry(
          config,
          "max_value=null negative_slope=0 threshold=0",
          Kind.dropsMask(formula).taking("x"));
    }
    String op = nameOf(config.module(), className);
    if (op == null) {
      throw new IllegalArgumentException("unknown operation \"" + className + '"');
    }
    List<String> all = OpRegistry.parameters(op).stream().map(OpRegistry.Parameter::name).toList();
    String[] arguments =
        all.stream().filter(name -> !config.options().containsKey(name)).toArray(String[]::new);
    Kind kind = Kind.dropsMask(call -> run(call, op, config));
    // These two take any number of arguments, or of keywords.
    return entry(
        config,
        all.stream().map(name -> name + "=null").collect(Collectors.joining(" "))
            + " !sparse=false !ragged=false",
        op.matches("einsum|rearrange") ? kind.taking() : kind.taking(arguments));
  }

  private static Table.Entry<Kind> entry(Config config, String options, Kind kind) {
    Signature signature = new Signature("name=null dtype=null " + options, Map.of());
    return new Table.Entry<>(config.className(), config.module(), () -> signature, kind.uncast());
  }

  private static Tensor run(Call call, String op, Config given) {
    Map<String, @Nullable Object> arguments = new HashMap<>(call.arguments());
    if (op.equals("einsum")) {
      arguments =
          Trees.of(
              "operands", Trees.leaves(new ArrayList<>(call.arguments().values()), Tensor.class));
    } else if (op.equals("rearrange")) {
      arguments.put("tensor", arguments.remove("0"));
      arguments.putIfAbsent("pattern", arguments.remove("1"));
    }
    for (OpRegistry.Parameter parameter : OpRegistry.parameters(op)) {
      if (given.options().containsKey(parameter.name())) {
        arguments.put(parameter.name(), given.get(parameter.name()));
      }
    }
    boolean wide =
        given.has("dtype")
            || Trees.leaves(arguments, Tensor.class).stream()
                .anyMatch(x -> Literals.narrow(x.dtype()) != x.dtype());
    arguments.replaceAll(
        (name, value) ->
            name.equals("key") && op.endsWith("_item")
                ? subscripts(call, value)
                : constants(call, value));
    List<Tensor> results = new ArrayList<>(OpRegistry.call(call.backend(), op, arguments));
    if (op.equals("copy") && given.has("dtype")) {
      results.set(0, results.get(0).cast(DType.of(given.text("dtype"))));
    }
    results.replaceAll(y -> wide ? y : Dims.as(y, Literals.narrow(y.dtype())));
    if (op.matches("cast|copy")
        && !given.className().equals("Copy")
        && results.get(0).dtype() == call.input().dtype()) {
      // Keras returns the tensor itself, and so its mask.
      call.withMask(results.get(0), call.mask());
    }
    call.alsoReturn(results.subList(1, results.size()));
    return results.get(0);
  }

  private static @Nullable Object constants(Call call, @Nullable Object value) {
    return Trees.map(
        value,
        leaf -> Literals.isArray(leaf) ? Literals.tensor(call.backend(), (Config) leaf) : leaf);
  }

  private static List<Object> subscripts(Call call, @Nullable Object key) {
    List<Object> parts = new ArrayList<>();
    for (Object part : key instanceof List<?> list ? list : Collections.singletonList(key)) {
      if (part instanceof Config slice && slice.className().equals("__slice__")) {
        Function<String, @Nullable Long> end =
            name -> slice.has(name) ? Long.valueOf(slice.integer(name)) : null;
        parts.add(
            new Span(
                end.apply("start"),
                end.apply("stop"),
                slice.has("step") ? slice.integer("step") : 1));
      } else if (part instanceof List) {
        parts.add(Literals.tensor(call.backend(), part, DType.INT32));
      } else {
        parts.add(part == null ? "None" : part instanceof Config ? "..." : part);
      }
    }
    return parts;
  }

  /** An operation as Keras would save it, with its arguments in the config or in the call. */
  public record Described(
      Config config, List<@Nullable Object> arguments, Map<String, @Nullable Object> keywords) {}

  /** For a graph that is built in Java. The first argument is the operation's first tensor. */
  public static Described describe(String op, Object first, Map<String, @Nullable Object> others) {
    String[] words = Classes.LINES.get(op.replace("swish", "silu"));
    if (words == null) {
      throw new IllegalArgumentException(
          "unknown operation \""
              + op
              + "\"; a graph takes those of OpRegistry.names() that are in keras.ops");
    }
    List<String> inCall = List.of(words).subList(2, words.length);
    Map<String, @Nullable Object> options = new LinkedHashMap<>(others);
    Map<String, @Nullable Object> keywords = new LinkedHashMap<>(others);
    options.keySet().removeAll(inCall);
    keywords.keySet().retainAll(inCall);
    keywords.computeIfPresent("x2", (name, value) -> Literals.asOperand(value));
    if (op.endsWith("_normalization")) {
      // Their classes have no defaults.
      inCall.stream().skip(1).forEach(name -> keywords.putIfAbsent(name, null));
    }
    List<@Nullable Object> arguments = op.equals("einsum") ? Trees.array(first) : List.of(first);
    return new Described(
        new Config(words[1], "keras.src.ops." + words[0], options), arguments, keywords);
  }

  /** Each operation's module and class in Keras, and the arguments of its call. */
  private static final class Classes {
    static final Map<String, String[]> LINES = new HashMap<>();

    static {
      try (InputStream text =
          Objects.requireNonNull(Operations.class.getResourceAsStream("operations.txt"))) {
        new String(text.readAllBytes(), StandardCharsets.UTF_8)
            .lines()
            .map(line -> line.split(" ", -1))
            .forEach(words -> LINES.put(nameOf(words[0], words[1]), words));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
