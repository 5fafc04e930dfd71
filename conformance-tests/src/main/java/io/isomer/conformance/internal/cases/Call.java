package io.isomer.conformance.internal.cases;

import io.isomer.DType;
import io.isomer.conformance.internal.data.HostTensor;
import io.isomer.conformance.internal.data.Text;
import io.isomer.conformance.internal.ops.OpSpec;
import io.isomer.conformance.internal.ops.Parameter;
import io.isomer.spi.TensorType;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * An operation and its arguments. An argument is a {@link HostTensor}, a {@link FileTensor}, a
 * {@link Ref}, another call, a literal, an enum constant, null, or a list of those.
 */
public record Call(OpSpec spec, Map<String, @Nullable Object> args) {
  /** The result of an earlier {@code let}, or one item of it if it is a list. */
  public record Ref(String name, @Nullable Integer item) {
    @Override
    public String toString() {
      return Text.abridged(name) + (item == null ? "" : "[" + item + "]");
    }
  }

  /** A tensor in a file; without a name, the only one there. */
  public record FileTensor(Path path, @Nullable String name) {
    @Override
    public String toString() {
      return path.getFileName() + (name == null ? "" : ":" + name);
    }
  }

  /** The same call with one argument changed. */
  public Call with(String name, @Nullable Object value) {
    Map<String, @Nullable Object> changed = new LinkedHashMap<>(args);
    changed.put(name, value);
    return new Call(spec, changed);
  }

  /** Whether the shape of its result depends on the values of this argument. */
  public boolean decidesShape(String name) {
    return switch (spec.name() + "." + name) {
      case "segment_sum.segment_ids",
          "segment_max.segment_ids",
          "segment_min.segment_ids",
          "segment_prod.segment_ids" ->
          args.get("num_segments") == null;
      case "nonzero.x", "bincount.x", "repeat.repeats" -> true;
      case "where.condition" -> args.get("x1") == null;
      case "unique.x" -> args.get("size") == null;
      case "slice.start_indices" ->
          args.get("shape") instanceof List<?> dims
              && dims.stream()
                  .anyMatch(dim -> dim instanceof Number length && length.longValue() < 0);
      case "get_item.key", "set_item.key" -> isMask(args.get(name));
      default -> false;
    };
  }

  private static boolean isMask(@Nullable Object key) {
    return key instanceof List<?> parts
        ? parts.stream().anyMatch(Call::isMask)
        : key instanceof HostTensor tensor && tensor.dtype() == DType.BOOL;
  }

  /** The dtype that reports file it under: its first tensor's, or else the one that it asks for. */
  public Optional<DType> dtype() {
    for (Parameter parameter : spec.parameters()) {
      Object value = args.get(parameter.name());
      Object first = value instanceof List<?> list && !list.isEmpty() ? list.get(0) : value;
      if (first instanceof HostTensor tensor && !parameter.name().equals("condition")) {
        return Optional.of(tensor.dtype());
      }
      if (first instanceof DType dtype) {
        return Optional.of(dtype);
      }
    }
    return Optional.empty();
  }

  @Override
  public String toString() {
    StringJoiner text = new StringJoiner(", ", spec.name() + "(", ")");
    args.forEach((name, value) -> text.add(name + "=" + describe(value)));
    return Text.printable(text.toString());
  }

  private static String describe(@Nullable Object value) {
    if (value instanceof List<?> list) {
      return list.stream()
          .limit(TensorType.MAX_RANK + 1)
          .map(Call::describe)
          .collect(
              Collectors.joining(
                  ", ", "[", list.size() > TensorType.MAX_RANK + 1 ? ", ...]" : "]"));
    }
    if (value instanceof Enum<?> constant) {
      return constant.name().toLowerCase(Locale.ROOT);
    }
    return value instanceof String text ? Text.quoted(text) : String.valueOf(value);
  }
}
