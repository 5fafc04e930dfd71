package io.isomer.conformance.faults;

import static io.isomer.DType.BFLOAT16;
import static io.isomer.DType.BOOL;
import static io.isomer.DType.FLOAT32;
import static io.isomer.DType.FLOAT64;
import static io.isomer.DType.FLOAT8_E4M3FN;
import static io.isomer.DType.INT32;
import static io.isomer.DType.INT64;
import static io.isomer.DType.INT8;
import static io.isomer.DType.UINT32;
import static io.isomer.DType.UINT64;

import io.isomer.DType;
import io.isomer.conformance.Engines;
import io.isomer.conformance.internal.data.HostTensor;
import io.isomer.spi.Attributes;
import io.isomer.spi.Engine;
import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;
import io.isomer.spi.TensorType;
import java.util.Arrays;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** Backends that give wrong values, each through one slip that real ones have made. */
enum ValueFault {
  DOUBLE_ROUNDING("cast", cast(FLOAT64, BFLOAT16), k -> k.floats(x -> (float) x)),
  TRUNCATING_BFLOAT16("cast", cast(FLOAT32, BFLOAT16), k -> k.bits(i -> k.x().bits(i) >> 16)),
  WRAPPING_FLOAT_CAST("cast", cast(FLOAT32, INT8), k -> k.bits(i -> (int) k.x().part(i))),
  SIGNED_UINT32("cast", cast(UINT32, FLOAT64), k -> k.right().mapParts(i -> (int) k.x().bits(i))),
  INT64_BY_WAY_OF_DOUBLE(
      "cast", cast(INT64, FLOAT32), k -> k.right().mapParts(i -> (double) k.x().bits(i))),
  SATURATING_FLOAT8(
      "cast", cast(FLOAT32, FLOAT8_E4M3FN), k -> k.floats(x -> Math.max(-448, Math.min(x, 448)))),
  NAN_IS_FALSE("cast", cast(FLOAT32, BOOL), k -> k.bits(i -> Math.abs(k.x().part(i)) > 0 ? 1 : 0)),
  UNDECLARED_FLUSHING(
      "cast",
      cast(FLOAT32, FLOAT64),
      k -> k.floats(x -> Math.abs(x) < Float.MIN_NORMAL ? 0 * x : x)),
  ACCUMULATING_ARANGE(
      "arange",
      on(OpCode.RANGE, FLOAT64).and(op -> op.attributes() instanceof Attributes.FloatRange),
      ValueFault::accumulate),
  WRONG_VECTOR_TAIL(
      "add",
      on(OpCode.ADD, FLOAT32).and(op -> op.result().size() > 16),
      k -> k.bits(i -> i < k.right().size() / 8 * 8 ? k.right().bits(i) : 0)),
  INT64_PRODUCT_IN_DOUBLE(
      "multiply", on(OpCode.MULTIPLY, INT64), k -> k.integers((a, b) -> (long) ((double) a * b))),
  DIVISION_BY_RECIPROCAL(
      "divide", on(OpCode.DIVIDE, FLOAT32), k -> k.floats((a, b) -> (float) a * (1 / (float) b))),
  TRUNCATING_MOD("mod", on(OpCode.MOD, INT32), k -> k.integers((a, b) -> b == 0 ? 0 : a % b)),
  FLOOR_OF_ROUNDED_QUOTIENT(
      "floor_divide", on(OpCode.FLOOR_DIVIDE, FLOAT64), k -> k.floats((a, b) -> Math.floor(a / b))),
  ROUND_HALF_UP("round", on(OpCode.ROUND, FLOAT32), k -> k.floats(x -> Math.floor(x + 0.5))),
  NEGATION_BY_SUBTRACTION("negative", on(OpCode.NEGATIVE, FLOAT32), k -> k.floats(x -> 0 - x)),
  NAN_LOSES_MAXIMUM("maximum", on(OpCode.MAXIMUM, FLOAT32), k -> k.floats((a, b) -> a > b ? a : b)),
  MASKED_SHIFT_COUNT(
      "left_shift", on(OpCode.LEFT_SHIFT, INT32), k -> k.integers((a, b) -> (int) a << (int) b)),
  SIGNED_UINT64_ORDER("less", on(OpCode.LESS, UINT64), k -> k.integers((a, b) -> a < b ? 1 : 0)),
  NAIVE_EXPM1("expm1", on(OpCode.EXPM1, FLOAT64), k -> k.floats(x -> Math.exp(x) - 1)),
  FLOAT64_TANH_IN_FLOAT32(
      "tanh", on(OpCode.TANH, FLOAT64), k -> k.floats(x -> (float) Math.tanh(x))),
  FLOAT64_SUM_IN_FLOAT32(
      "sum", on(OpCode.SUM, FLOAT64), k -> k.right().mapParts(i -> (float) k.right().part(i))),
  NAIVE_SUM("sum", on(OpCode.SUM, FLOAT32), ValueFault::termByTerm),
  MATMUL_IN_TEN_BITS(
      "matmul", on(OpCode.MATMUL, FLOAT32), k -> k.bits(i -> k.right().bits(i) & ~0x1fff)),
  LAST_TIE_WINS("argmax", on(OpCode.ARGMAX, INT32), ValueFault::lastTie),
  SCATTER_KEEPS_THE_LARGEST_TERM("take", () -> EngineFault.scatteringMaxima(Engines.reference())),
  FLIPPED_KERNEL_GRADIENT(
      "conv",
      () ->
          new FaultyEngine<>(
              Engines.named("tensorflow"),
              on(OpCode.CONV_KERNEL_GRADIENT, FLOAT32),
              k -> k.bits(i -> k.right().bits(k.right().size() - 1 - i)))),
  POOL_GRADIENT_COUNTS_PADDING(
      "average_pool",
      () ->
          new FaultyEngine<>(
              Engines.named("tensorflow"),
              on(OpCode.AVERAGE_POOL_GRADIENT, FLOAT64),
              k -> k.right().mapParts(i -> k.right().part(i) * (i == 0 ? 0.75 : 1)))),
  QUIETED_NAN_PAYLOADS(
      "transpose",
      on(OpCode.TRANSPOSE, FLOAT32),
      k -> k.bits(i -> Double.isNaN(k.right().part(i)) ? 0x7fc00000 : k.right().bits(i))),
  STRINGS_END_AT_NUL("reshape", () -> EngineFault.endingStringsAtNul(Engines.reference())),
  UNCHECKED_INDICES("take", () -> EngineFault.ignoringBadIndices(Engines.reference()));

  /** An operation that shows it. */
  final String op;

  final Supplier<Engine<?>> engine;

  ValueFault(
      String op, Predicate<Operation> affected, Function<FaultyEngine.Kernel, HostTensor> fault) {
    this(op, () -> new FaultyEngine<>(Engines.reference(), affected, fault));
  }

  ValueFault(String op, Supplier<Engine<?>> engine) {
    this.op = op;
    this.engine = engine;
  }

  private static Predicate<Operation> on(OpCode code, DType dtype) {
    return operation -> operation.code() == code && operation.dtype() == dtype;
  }

  private static Predicate<Operation> cast(DType from, DType to) {
    return on(OpCode.CAST, from).and(operation -> operation.result().dtype() == to);
  }

  private static HostTensor accumulate(FaultyEngine.Kernel k) {
    Attributes.FloatRange range = k.operation().attributes(Attributes.FloatRange.class);
    double[] values =
        DoubleStream.iterate(range.start(), value -> value + range.step())
            .limit(k.right().size())
            .toArray();
    return k.right().mapParts(i -> values[i]);
  }

  private static HostTensor lastTie(FaultyEngine.Kernel k) {
    TensorType type = k.x().type();
    int length = (int) type.dim(k.operation().axis());
    int inner = (int) type.size(k.operation().axis() + 1, type.rank());
    return k.bits(
        i -> {
          int row = i / inner * length * inner + i % inner;
          long best = k.x().bits(row + (int) k.right().bits(i) * inner);
          return IntStream.range(0, length)
              .filter(j -> k.x().bits(row + j * inner) == best)
              .max()
              .orElseThrow();
        });
  }

  private static HostTensor termByTerm(FaultyEngine.Kernel k) {
    TensorType type = k.x().type();
    int[] axes = k.operation().axes();
    float[] sums = new float[k.right().size()];
    for (int i = 0; i < type.size(); i++) {
      long place = 0;
      for (int axis = 0; axis < type.rank(); axis++) {
        if (Arrays.binarySearch(axes, axis) < 0) {
          place = place * type.dim(axis) + i / type.size(axis + 1, type.rank()) % type.dim(axis);
        }
      }
      sums[(int) place] += (float) k.x().part(i);
    }
    return k.right().mapParts(i -> sums[i]);
  }
}
