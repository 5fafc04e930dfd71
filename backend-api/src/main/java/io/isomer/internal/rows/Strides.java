package io.isomer.internal.rows;

import static io.isomer.internal.rows.Use.SHARED;

import io.isomer.spi.Attributes;
import io.isomer.spi.Operation;
import io.isomer.spi.TensorType;
import java.util.Arrays;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * For each op, where its inputs must have the rows, given where its result has them. The switch has
 * no default, so a code without a case does not compile.
 */
final class Strides {
  private final Operation op;
  private final TensorType result;
  private final RowAxis at;
  private final int axis;
  private final long rows;
  private final LongFunction<Indices> indices;

  private Strides(
      Operation op, TensorType result, RowAxis at, long rows, LongFunction<Indices> indices) {
    this.op = op;
    this.result = result;
    this.at = at;
    this.axis = at.axis();
    this.rows = rows;
    this.indices = indices;
  }

  /**
   * A stride for each input, or null if the op works across the rows.
   *
   * @param indices what is known of the second input, if that has a given stride
   */
  static long @Nullable [] of(
      Operation op, TensorType result, long stride, long rows, LongFunction<Indices> indices) {
    if (stride == SHARED) {
      return new long[op.inputs().size()];
    }
    RowAxis at = RowAxis.of(result, stride, rows);
    return at == null ? null : new Strides(op, result, at, rows, indices).ofInputs(stride);
  }

  /** Every stride that a type can have. */
  static LongStream possibleIn(TensorType type, long rows) {
    long each = type.size() % rows == 0 ? type.size() / rows : 0;
    return LongStream.rangeClosed(1, (long) Math.sqrt((double) each))
        .filter(stride -> each % stride == 0)
        .flatMap(stride -> LongStream.of(each / stride, stride));
  }

  private long @Nullable [] ofInputs(long stride) {
    int last = result.rank() - 1;
    return switch (op.code()) {
      case FILL, RANGE -> new long[0];
      case RESHAPE, TRANSFER -> new long[] {stride};
      case VIEW -> view(stride);
      case BROADCAST, TILE, WHERE, CAST, REAL, IMAG, COMPLEX -> broadcast();
      case NEGATIVE, ABS, FLOOR, CEIL, ROUND, SIGN, SQRT, RSQRT, SIGMOID, RELU -> broadcast();
      case EXP, EXPM1, LOG, LOG1P, SIN, COS, TANH, ERF, ERFC, ATAN2, POWER -> broadcast();
      case ADD, SUBTRACT, MULTIPLY, DIVIDE, FLOOR_DIVIDE, MOD, MAXIMUM, MINIMUM -> broadcast();
      case EQUAL, NOT_EQUAL, LESS, LESS_EQUAL, IS_NAN, IS_INF, IS_FINITE -> broadcast();
      case AND, OR, XOR, NOT, LEFT_SHIFT, RIGHT_SHIFT -> broadcast();
      case TRANSPOSE -> only(0, op.axes()[axis]);
      case CONCATENATE -> allIf(op.inputs().stream().allMatch(in -> holdsRows(in.dim(axis))));
      case SLICE -> slice();
      case PAD ->
          holdsRows(op.input(0).dim(axis))
                  && holdsRows(op.attributes(Attributes.Offsets.class).before().get(axis))
              ? only(0, axis)
              : null;
      case UPDATE ->
          op.input(1).dim(axis) == result.dim(axis)
              ? new long[] {stride, in(1, axis), SHARED}
              : null;
      case TAKE, GATHER -> take();
      case TAKE_ALONG_AXIS, GATHER_ALONG_AXIS ->
          axis == op.axis() ? lookup(stride) : allIf(indices.apply(stride).perRow() == 0);
      case SCATTER -> axis == 1 ? only(0, 1) : null;
      case SUM, PROD, MAX, MIN, MEAN -> reduction(op.axes());
      case ARGMAX, ARGMIN -> reduction(op.axis());
      case CUMSUM -> allIf(axis != op.axis());
      case SOFTMAX, SOFTMAX_GRADIENT, LOG_SOFTMAX, FFT ->
          allIf(Arrays.stream(op.axes()).noneMatch(a -> a == axis));
      case ARGSORT, TOP_K, REAL_FFT, INVERSE_REAL_FFT -> allIf(axis != last);
      case GELU, GELU_TANH, GELU_GRADIENT, GELU_TANH_GRADIENT, ASSERT -> broadcast();
      case LAYER_NORM, RMS_NORM, LAYER_NORM_GRADIENT, RMS_NORM_GRADIENT ->
          op.attributes(Attributes.Normalization.class).axes().contains(axis) ? null : broadcast();
      case ATTENTION -> attention();
      case ATTENTION_GRADIENT -> axis == 0 ? broadcast() : null;
      case MATMUL, MATMUL_INT8 -> product(new Attributes.Transposed(false, false));
      case MATMUL_TRANSPOSED -> product(op.attributes(Attributes.Transposed.class));
      case CONV, CONV_INPUT_GRADIENT -> axis == 0 ? only(0, 0) : null;
      case CONV_KERNEL_GRADIENT -> null;
      // Only an engine's program has this one.
      case MATMUL_QUANTIZED -> null;
      case MAX_POOL, MAX_POOL_GRADIENT, AVERAGE_POOL, AVERAGE_POOL_GRADIENT, RESIZE ->
          allIf(axis == 0 || axis == last);
      case THREEFRY -> axis == 1 ? only(1, 0) : null;
      case TRIANGULAR_SOLVE -> axis == last ? only(1, last) : allIf(axis < last - 1);
      case LU, CHOLESKY, QR, SVD, EIGH, EIG -> allIf(axis < op.input(0).rank() - 2);
    };
  }

  /** Whether this many indices go through all rows a whole number of times. */
  private boolean holdsRows(long length) {
    return length % (at.step() * rows) == 0;
  }

  private long in(int input, int itsAxis) {
    return at.strideIn(op.input(input), itsAxis);
  }

  private long[] only(int input, int itsAxis) {
    long[] strides = new long[op.inputs().size()];
    strides[input] = in(input, itsAxis);
    return strides;
  }

  private long @Nullable [] allIf(boolean keepsRowsApart) {
    return keepsRowsApart
        ? IntStream.range(0, op.inputs().size()).mapToLong(i -> in(i, axis)).toArray()
        : null;
  }

  private long @Nullable [] broadcast() {
    long[] strides = new long[op.inputs().size()];
    for (int i = 0; i < strides.length; i++) {
      int own = axis - (result.rank() - op.input(i).rank());
      long length = own < 0 ? 1 : op.input(i).dim(own);
      if (holdsRows(length)) {
        strides[i] = in(i, own);
      } else if (at.step() % length != 0) {
        return null;
      }
    }
    return strides;
  }

  private long @Nullable [] view(long stride) {
    long bytes = stride * result.dtype().itemSize();
    int each = op.input(0).dtype().itemSize();
    return bytes % each == 0 ? new long[] {bytes / each} : null;
  }

  private long @Nullable [] slice() {
    Attributes.Strided cut = op.attributes(Attributes.Strided.class);
    long by = cut.steps().get(axis);
    long round = by * at.step() * rows;
    return by > 0 && op.input(0).dim(axis) % round == 0 && cut.starts().get(axis) % round < by
        ? new long[] {by * in(0, axis)}
        : null;
  }

  private long[] reduction(int... axes) {
    int own = axis;
    if (result.rank() < op.input(0).rank()) {
      for (int dropped : axes) {
        own += dropped <= own ? 1 : 0;
      }
    }
    return only(0, own);
  }

  private long @Nullable [] product(Attributes.Transposed transposed) {
    if (axis == result.rank() - 2) {
      return only(0, op.input(0).rank() - (transposed.left() ? 1 : 2));
    }
    return axis == result.rank() - 1
        ? only(1, op.input(1).rank() - (transposed.right() ? 2 : 1))
        : broadcast();
  }

  /** The rows are its batch, or else queries that all see the same keys. */
  private long @Nullable [] attention() {
    boolean sharesKeys =
        !op.attributes(Attributes.Attention.class).causal()
            && op.inputs().stream().skip(3).allMatch(mask -> mask.dim(2) == 1);
    return axis == 0 ? broadcast() : axis == 1 && sharesKeys ? only(0, 1) : null;
  }

  private long @Nullable [] take() {
    int rank = op.input(1).rank();
    if (axis < op.axis() || axis >= op.axis() + rank) {
      return only(0, axis < op.axis() ? axis : axis - rank + 1);
    }
    return lookup(in(1, axis - op.axis()));
  }

  /** Each row's indices pick from a table that all rows share, or from the row's own part of it. */
  private long @Nullable [] lookup(long ofIndices) {
    Indices known = indices.apply(ofIndices);
    if (known.perRow() == 0) {
      return new long[] {SHARED, ofIndices};
    }
    RowAxis table = new RowAxis(op.axis(), known.perRow());
    return known.staysInRow(rows) && op.input(0).dim(op.axis()) % (known.perRow() * rows) == 0
        ? new long[] {table.strideIn(op.input(0), op.axis()), ofIndices}
        : null;
  }
}
