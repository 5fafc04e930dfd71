package io.isomer.onnx.internal.graph;

import io.isomer.Backend;
import io.isomer.DType;
import io.isomer.Tensor;
import io.isomer.onnx.internal.proto.ElementType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * One run of a node, as its formula sees it. A setting is found by its name, as an input or as an
 * attribute.
 */
public final class Call {
  public final Backend k;
  public final Run run;
  private final Node node;
  private final List<@Nullable Value> inputs;

  Call(Backend k, Run run, Node node, List<@Nullable Value> inputs) {
    this.k = k;
    this.run = run;
    this.node = node;
    this.inputs = inputs;
  }

  public int opset() {
    return node.opset;
  }

  public int outputs() {
    return node.outputs.size();
  }

  public boolean wants(int output) {
    return output < outputs() && node.outputs.get(output) != null;
  }

  public @Nullable Value optional(String name) {
    return optional(node.operator.position(name));
  }

  public @Nullable Value optional(int position) {
    return position >= 0 && position < inputs.size() ? inputs.get(position) : null;
  }

  public Value value(int position) {
    return required(optional(position), "input " + position);
  }

  public Value value(String name) {
    return required(
        node.attributes.get(name) instanceof Constant constant
            ? Value.of(constant)
            : optional(name),
        name);
  }

  /** The inputs from a position on. */
  public List<Value> values(int from) {
    return values(from, inputs.size());
  }

  public List<Value> values(int from, int to) {
    return IntStream.range(from, to).mapToObj(this::value).toList();
  }

  /** Call it before an op that reads a tensor's values. */
  @SuppressWarnings("ReferenceEquality") // A backend has no other identity.
  public void requireValues() {
    if (k != Known.host()) {
      run.requireEager();
    }
  }

  public Tensor in(int position) {
    return value(position).tensor(k);
  }

  public Tensor in(String name) {
    return value(name).tensor(k);
  }

  public @Nullable Tensor inOrNull(String name) {
    return has(name) ? in(name) : null;
  }

  public boolean has(String name) {
    return optional(name) != null || node.attributes.containsKey(name);
  }

  private static <T> T required(@Nullable T value, String name) {
    if (value == null) {
      throw new IllegalArgumentException(name + " is missing");
    }
    return value;
  }

  private <T> T attribute(String name, Class<T> type, String kind) {
    Object value = required(node.attributes.get(name), name);
    if (!type.isInstance(value)) {
      throw new IllegalArgumentException(name + " must be " + kind);
    }
    return type.cast(value);
  }

  public long[] ints(String name) {
    return optional(name) != null
        ? run.read(value(name)).longs()
        : attribute(name, long[].class, "integers").clone();
  }

  /** With a default: so many of one number. */
  public long[] ints(String name, int count, long each) {
    long[] values = has(name) ? ints(name) : LongStream.generate(() -> each).limit(count).toArray();
    if (values.length != count) {
      throw new IllegalArgumentException(
          name + " must have " + count + " numbers, but is " + Arrays.toString(values));
    }
    return values;
  }

  public double[] numbers(String name) {
    return optional(name) != null
        ? run.read(value(name)).doubles()
        : node.attributes.get(name) instanceof long[] whole
            ? Arrays.stream(whole).asDoubleStream().toArray()
            : attribute(name, double[].class, "numbers");
  }

  public long integer(String name) {
    return ints(required(has(name) ? name : null, name), 1, 0)[0];
  }

  public long integer(String name, long absent) {
    return has(name) ? integer(name) : absent;
  }

  public int positive(String name) {
    long value = integer(name);
    if (value < 1 || value > Integer.MAX_VALUE) {
      throw new IllegalArgumentException(name + " is " + value + ", but must be a positive int");
    }
    return (int) value;
  }

  public boolean flag(String name) {
    return integer(name, 0) != 0;
  }

  public double number(String name) {
    double[] values = numbers(name);
    if (values.length != 1) {
      throw new IllegalArgumentException(name + " must be one number, but has " + values.length);
    }
    return values[0];
  }

  public double number(String name, double absent) {
    return has(name) ? number(name) : absent;
  }

  /** An axis of the first input, from 0. */
  public int axis(String name) {
    return Layout.plain(value(0).rank()).axis(integer(name));
  }

  public List<String> texts(String name) {
    List<?> texts = attribute(name, List.class, "text");
    return texts.stream().map(String::valueOf).toList();
  }

  public String text(String name) {
    return String.join(" ", texts(name));
  }

  public boolean is(String name, String text) {
    return text(name).equals(text);
  }

  public DType dtype(String name, DType absent) {
    return flag(name) ? ElementType.dtypeOf(integer(name)) : absent;
  }

  public Graph graph(String name) {
    return attribute(name, Graph.class, "a graph");
  }

  /** A random key, which differs from call to call. */
  public Tensor key() {
    return run.key(k, node, has("seed") ? number("seed") : null);
  }

  /** Applies a formula to the inputs in the layout of the largest. */
  Value elementwise(Function<Call, Tensor> formula) {
    Value largest = null;
    for (Value input : inputs) {
      if (input != null
          && (largest == null
              || input.rank() > largest.rank()
              || (input.rank() == largest.rank() && input.size() > largest.size()))) {
        largest = input;
      }
    }
    Layout layout = required(largest, "the input").layout();
    if (inputs.stream()
            .allMatch(input -> input == null || input.layout().equals(Layout.plain(input.rank())))
        || node.attributes.containsKey("axis")) {
      return Value.of(formula.apply(this));
    }
    List<@Nullable Value> arranged = new ArrayList<>();
    inputs.forEach(
        input ->
            arranged.add(
                input == null || input.rank() == 0 ? input : Value.of(input.tensor(k, layout))));
    return layout.wrap(formula.apply(new Call(k, run, node, arranged)));
  }
}
