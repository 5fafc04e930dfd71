package io.isomer.conformance.internal.ops;

import io.isomer.DType;
import io.isomer.conformance.internal.data.HostTensor;
import io.isomer.spi.TensorType;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** Random shapes, dtypes and arguments for one program, biased to the edges. */
public final class Draw {
  private static final List<DType> ALL = List.of(DType.values());
  private static final List<DType> INTEGERS = ALL.stream().filter(DType::isInteger).toList();
  private static final List<DType> COMPUTED =
      List.of(DType.FLOAT32, DType.FLOAT32, DType.FLOAT64, DType.FLOAT16, DType.BFLOAT16);
  private static final List<Integer> VECTOR_WIDTHS = List.of(4, 8, 8, 16, 16, 32, 64, 128, 256);
  private static final List<Integer> THREADING_THRESHOLDS =
      List.of(4096, 16384, 32768, 65536, 131072, 262144);
  private static final int LARGEST_REUSED = 2048;

  private final SplittableRandom random;
  private final RandomElements elements;
  private final List<HostTensor> results = new ArrayList<>();

  public Draw(long seed) {
    random = new SplittableRandom(seed);
    elements = new RandomElements(random);
  }

  /** Makes a step's result available to later steps. */
  public void offer(HostTensor result) {
    if (result.size() <= LARGEST_REUSED
        && Arrays.stream(result.type().dims()).filter(dim -> dim > 0).reduce(1, (a, b) -> a * b)
            <= LARGEST_REUSED) {
      results.add(result);
    }
  }

  public boolean oneIn(int n) {
    return random.nextInt(n) == 0;
  }

  /** A number from {@code low} to {@code high}, both included. */
  public int between(long low, long high) {
    return (int) random.nextLong(low, Math.max(low, high) + 1);
  }

  public <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  /** Whether to break a precondition here. */
  boolean invalid() {
    return oneIn(40);
  }

  /** The value, or half the time null, which leaves the argument out. */
  <T> @Nullable T maybe(T value) {
    return oneIn(2) ? value : null;
  }

  /** The value now and then, and otherwise null. */
  <T> @Nullable T seldom(T value) {
    return oneIn(5) ? value : null;
  }

  public DType dtype() {
    return pick(ALL);
  }

  DType integerDtype() {
    return oneIn(12) ? dtype() : pick(INTEGERS);
  }

  /** Any dtype, with more weight on the floats. */
  DType computedDtype() {
    return oneIn(3) ? pick(COMPUTED) : dtype();
  }

  /** Mostly the same dtype, and otherwise one that needs promotion. */
  DType partner(DType dtype) {
    return oneIn(5) ? dtype() : dtype;
  }

  /** A short length, seldom 0. */
  int dim() {
    return oneIn(30) ? 0 : between(1, 5);
  }

  /** A length next to a vector width. */
  int vectorLength() {
    return pick(VECTOR_WIDTHS) + between(-1, 1);
  }

  /**
   * A length: short, next to a vector width or, rarely, next to where work is split over threads.
   */
  int length() {
    return oneIn(600)
        ? pick(THREADING_THRESHOLDS) + between(-1, 1)
        : oneIn(2) ? dim() : vectorLength();
  }

  public long[] shape() {
    if (oneIn(15)) {
      long[] dims = new long[oneIn(6) ? between(62, TensorType.MAX_RANK) : between(5, 12)];
      Arrays.fill(dims, 1);
      int wide = between(2, 9);
      for (int i = 0; i < wide; i++) {
        dims[random.nextInt(dims.length)] = oneIn(6) ? dim() : 2;
      }
      return dims;
    }
    long[] dims = shortShape(oneIn(12) ? 0 : oneIn(8) ? 4 : between(1, 3));
    if (dims.length == 1 || dims.length == 2 || (dims.length == 3 && oneIn(4))) {
      dims[random.nextInt(dims.length)] = length();
    }
    return dims;
  }

  long[] shortShape(int rank) {
    long[] dims = new long[rank];
    Arrays.setAll(dims, i -> dim());
    return dims;
  }

  /** A shape that broadcasts to this one, unless the call is to be invalid. */
  long[] broadcastable(long[] dims) {
    if (oneIn(2)) {
      return dims;
    }
    long[] part = Arrays.copyOfRange(dims, oneIn(2) ? 0 : between(0, dims.length), dims.length);
    Arrays.setAll(part, i -> oneIn(3) ? 1 : part[i]);
    if (part.length > 0 && invalid()) {
      part[random.nextInt(part.length)] = 2;
    }
    return part;
  }

  /** An earlier result, or else a new tensor of this dtype. */
  HostTensor input(DType dtype) {
    return !results.isEmpty() && oneIn(2) ? pick(results) : tensor(dtype, shape());
  }

  /** An input that is seldom a scalar, for operations that need an axis. */
  HostTensor inputWithAxes(DType dtype) {
    HostTensor x = input(dtype);
    return x.type().rank() > 0 || invalid() ? x : tensor(dtype, length());
  }

  public HostTensor tensor(DType dtype, long... dims) {
    return elements.tensor(TensorType.of(dtype, dims));
  }

  /** Indices into an axis of this length, negative ones too; seldom, one is out of range. */
  HostTensor indices(long length, long... dims) {
    DType dtype = oneIn(3) ? pick(INTEGERS) : oneIn(2) ? DType.INT32 : DType.INT64;
    TensorType type = TensorType.of(dtype, dims);
    int stray = oneIn(12) ? between(0, type.size() - 1) : -1;
    long lowest = dtype.isSignedInteger() ? -length : 0;
    return HostTensor.ofParts(
        type,
        i ->
            i != stray
                ? between(lowest, length - 1)
                : pick(List.of(length, -length - 1, 1L << 32, Long.MIN_VALUE)));
  }

  /** A literal that mostly suits this dtype. */
  Object literal(DType dtype) {
    return elements.literal(partner(dtype));
  }

  Number number(DType dtype) {
    return literal(dtype) instanceof Number number ? number : Integer.valueOf(1);
  }

  /** An axis of this rank, from either end; seldom, one past it. */
  int axis(int rank) {
    return invalid() ? pick(List.of(rank, -rank - 1)) : between(-rank, rank - 1);
  }

  /** One axis, or a list of some in any order. */
  Object axes(int rank) {
    if (oneIn(2)) {
      return axis(rank);
    }
    List<Integer> axes = new ArrayList<>(permutation(rank).subList(0, between(0, rank)));
    if (invalid()) {
      axes.add(axis(rank));
    }
    return axes;
  }

  List<Integer> permutation(int rank) {
    List<Integer> axes = new ArrayList<>();
    for (int axis = 0; axis < rank; axis++) {
      axes.add(between(0, axis), oneIn(4) ? axis - rank : axis);
    }
    return axes;
  }

  /** The Java type that a case file would give this integer, which decides a default dtype. */
  public static Number narrowest(BigInteger value) {
    if (value.bitLength() < Integer.SIZE) {
      return value.intValue();
    }
    return value.bitLength() < Long.SIZE ? Long.valueOf(value.longValue()) : value;
  }

  static List<Long> list(long... values) {
    return Arrays.stream(values).boxed().toList();
  }

  static List<@Nullable Object> arguments(@Nullable Object... values) {
    return Arrays.asList(values);
  }
}
