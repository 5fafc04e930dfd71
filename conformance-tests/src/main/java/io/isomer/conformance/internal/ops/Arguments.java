package io.isomer.conformance.internal.ops;

import io.isomer.Backend;
import io.isomer.DType;
import io.isomer.Literal;
import io.isomer.Operand;
import io.isomer.Tensor;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.tensorflow.ndarray.Shape;

/** The arguments of one call, with defaults filled in, as the Java API's types. */
public final class Arguments {
  private final Backend backend;
  private final OpSpec spec;
  private final Map<String, @Nullable Object> values;

  Arguments(Backend backend, OpSpec spec, Map<String, @Nullable Object> values) {
    this.backend = backend;
    this.spec = spec;
    this.values = values;
  }

  @Nullable Object optional(String name) {
    Object value = values.get(name);
    if (value != null) {
      return value;
    }
    Parameter parameter = spec.parameter(name);
    return parameter.takesNull() && values.containsKey(name) ? null : parameter.fallback();
  }

  boolean has(String name) {
    return optional(name) != null;
  }

  Object get(String name) {
    return Objects.requireNonNull(optional(name), name);
  }

  /** The name of the parameter at this position. */
  String name(int position) {
    return spec.parameters().get(position).name();
  }

  /** The first argument, which most operations work on. */
  Tensor x() {
    return tensor(name(0));
  }

  Tensor tensor(String name) {
    return asTensor(get(name));
  }

  @Nullable Tensor optionalTensor(String name) {
    return has(name) ? tensor(name) : null;
  }

  List<Tensor> tensors(String name) {
    return ((List<?>) get(name)).stream().map(this::asTensor).toList();
  }

  boolean listsTensors(String name) {
    return get(name) instanceof List<?> list && list.stream().anyMatch(Tensor.class::isInstance);
  }

  List<Operand> operands(String name) {
    return ((List<?>) get(name)).stream().map(this::asOperand).toList();
  }

  Operand operand(String name) {
    return asOperand(get(name));
  }

  private Operand asOperand(Object value) {
    if (value instanceof Number number) {
      return Literal.of(number);
    }
    if (value instanceof Boolean flag) {
      return Literal.of(flag);
    }
    return value instanceof String text ? Literal.of(text) : asTensor(value);
  }

  Number number(String name) {
    return (Number) get(name);
  }

  double real(String name) {
    return number(name).doubleValue();
  }

  double[] reals(String name) {
    return (get(name) instanceof List<?> list ? list : List.of(get(name)))
        .stream().mapToDouble(item -> ((Number) item).doubleValue()).toArray();
  }

  String text(String name) {
    return (String) get(name);
  }

  <E> E choice(String name, Class<E> type) {
    return get(name) instanceof String text
        ? Parameter.constant(name, type, text)
        : type.cast(get(name));
  }

  <T> @Nullable T ifGiven(String name, Function<String, T> reader) {
    return has(name) ? reader.apply(name) : null;
  }

  /** The arguments that {@link Parameter#LENGTHS} stands for. */
  Map<String, Long> lengths() {
    return values.keySet().stream()
        .filter(name -> !spec.parameters().contains(spec.parameter(name)))
        .collect(Collectors.toMap(name -> name, this::int64));
  }

  boolean flag(String name) {
    return (Boolean) get(name);
  }

  boolean keepdims() {
    return flag("keepdims");
  }

  @Nullable DType dtype() {
    return (DType) optional("dtype");
  }

  long int64(String name) {
    return narrow(name, get(name), Long.SIZE);
  }

  int int32(String name) {
    return (int) narrow(name, get(name), Integer.SIZE);
  }

  long[] int64s(String name) {
    return narrowAll(name, get(name), Long.SIZE);
  }

  int[] int32s(String name) {
    return int32s(name, get(name));
  }

  int[] int32s(String name, Object value) {
    long[] wide = narrowAll(name, value, Integer.SIZE);
    int[] narrow = new int[wide.length];
    Arrays.setAll(narrow, i -> (int) wide[i]);
    return narrow;
  }

  Shape shape() {
    return Shape.of(int64s("shape"));
  }

  @Nullable Integer axis() {
    return has("axis") ? Integer.valueOf(int32("axis")) : null;
  }

  int @Nullable [] axes() {
    return has("axis") ? int32s("axis") : null;
  }

  /** Widths in any of NumPy's spellings: a number, a pair, or a pair or number for each axis. */
  long[][] widths(String name) {
    Object value = get(name);
    List<?> rows =
        value instanceof List<?> list && (list.isEmpty() || list.get(0) instanceof List)
            ? list
            : List.of(value);
    return rows.stream()
        .map(row -> narrowAll(name, row, Long.SIZE))
        .map(row -> row.length == 1 ? new long[] {row[0], row[0]} : row)
        .toArray(long[][]::new);
  }

  private Tensor asTensor(Object value) {
    return value instanceof Tensor tensor ? tensor : backend.array(value);
  }

  private long[] narrowAll(String name, Object value, int bits) {
    List<?> items = value instanceof List<?> list ? list : List.of(value);
    long[] narrowed = new long[items.size()];
    Arrays.setAll(narrowed, i -> narrow(name, items.get(i), bits));
    return narrowed;
  }

  /** A number that the Java API cannot even spell is refused as the API would refuse it. */
  private long narrow(String name, Object value, int bits) {
    if (!(value instanceof Number number)
        || value instanceof Double
        || (number instanceof BigInteger big ? big : BigInteger.valueOf(number.longValue()))
                .bitLength()
            >= bits) {
      throw new IllegalArgumentException(
          spec.name() + ": " + name + " " + value + " is not an int" + bits);
    }
    return number.longValue();
  }
}
