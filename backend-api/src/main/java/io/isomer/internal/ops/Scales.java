package io.isomer.internal.ops;

import io.isomer.DType;
import io.isomer.internal.compile.Flow;
import io.isomer.internal.prims.Matrices;
import io.isomer.internal.runtime.Value;
import io.isomer.spi.OpCode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Scales matrices by powers of two, which is exact. Exponents are float64 tensors, through which no
 * gradient flows.
 */
final class Scales {
  /** Rows up to this many doublings from 1 are left as they are. */
  private static final int MODERATE = 20;

  private Scales() {}

  /** The binary logarithm of each element's size, which is -inf at 0. */
  static Value exponents(Value x) {
    return Signs.abs(x.detached()).cast(DType.FLOAT64).log().times(1 / Math.log(2));
  }

  /** Rounded to whole numbers, with 0 for those that are not finite. */
  static Value whole(Value exponents) {
    return exponents.unary(OpCode.ROUND).onlyWhere(exponents.isFinite());
  }

  static Value largest(Value exponents, int axis) {
    return Reductions.amax(exponents, new int[] {axis}, true);
  }

  /** Times 2 to whole exponents, however large. */
  static Value shifted(Value x, Value exponents) {
    return x.dtype().isComplex()
        ? ComplexNumbers.complex(
            shifted(ComplexNumbers.real(x), exponents), shifted(ComplexNumbers.imag(x), exponents))
        : FloatingPoint.ldexp(x, exponents.cast(DType.INT64));
  }

  /**
   * The exponents that bring each row to a moderate size, as far as its smallest elements allow.
   * Without them, the ratio of two rows may underflow, and a large row wins pivots that it should
   * not. Null if no row needs one.
   */
  static @Nullable Value ofRows(Value x) {
    if (x.size() == 0) {
      return null;
    }
    Value sizes = Signs.abs(x.detached());
    Value most = largest(sizes, -1);
    if (Batch.isNever(most.isLess(0x1p-20).or(most.isGreater(0x1p20)))) {
      return null;
    }
    Value top = whole(exponents(most));
    Value least = Reductions.amin(sizes.isEqual(0).select(most, sizes), new int[] {-1}, true);
    Value room = whole(exponents(least)).plus(sizes.dtype() == DType.FLOAT32 ? 100 : 960);
    return top.clamped(-MODERATE, MODERATE)
        .minus(top)
        .maximum(room.negative().minimum(room.constant(0)));
  }

  /** Times 2 to the exponents of {@link #ofRows}, which are in range. */
  static Value rowsShifted(Value x, @Nullable Value exponents) {
    return exponents == null
        ? x
        : x.times(shifted(exponents.constant(1), exponents).cast(x.dtype()));
  }

  /**
   * A column of exponents d, such that in {@code x[i, j] * 2^(d[j] - d[i])} each row is about as
   * large as its column. That keeps the eigenvalues, and makes them far less sensitive to rounding.
   * Null if x is balanced already.
   */
  static @Nullable Value balancing(Value x) {
    if (x.size() == 0) {
      return null;
    }
    Value sizes = exponents(x);
    Value first = imbalance(sizes);
    Value needed = largest(first.abs(), -2).isGreater(3);
    if (Batch.isNever(needed)) {
      return null;
    }
    // Osborne's iteration, on all rows at once. It crosses a chain of n rows in about n² steps.
    int iterations = (int) Math.min(16 + x.dim(-1) * x.dim(-1), 256);
    return whole(
            Flow.scan(
                    x.context(),
                    List.of(first.times(0.25)),
                    List.of(),
                    iterations,
                    false,
                    last -> {
                      Value d = last.get(0);
                      return List.of(
                          d.plus(imbalance(sizes.plus(d.transposed()).minus(d)).times(0.25)));
                    })
                .get(0))
        .onlyWhere(needed);
  }

  private static Value imbalance(Value exponents) {
    Value excess = largest(exponents, -1).minus(largest(exponents, -2).transposed());
    return excess.onlyWhere(excess.isFinite());
  }

  /**
   * The product along the last axis, times 2 to an exponent. It is in float64, and out of range
   * only if the result is.
   */
  static Value product(Value factors, @Nullable Value exponent) {
    Value wide = factors.cast(Matrices.widest(factors.dtype()));
    if (exponent == null && factors.dim(-1) <= 16) {
      return Reductions.prod(wide, new int[] {-1}, false, null);
    }
    Value own = whole(exponents(wide));
    return shifted(
        Reductions.prod(shifted(wide, own.negative()), new int[] {-1}, false, null),
        exponent == null ? own.sum(-1) : own.sum(-1).plus(exponent));
  }
}
