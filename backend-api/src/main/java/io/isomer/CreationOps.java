package io.isomer;

import io.isomer.internal.calls.Calls;
import io.isomer.internal.ops.CreationRules;
import io.isomer.internal.ops.Operands;
import io.isomer.internal.ops.SequenceRules;
import io.isomer.internal.types.Checks;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.tensorflow.ndarray.Shape;

/**
 * Operations that make a tensor from a description. Part of {@link Backend}.
 *
 * <p>A null dtype means the default, which is float32 unless a method says otherwise.
 */
public interface CreationOps {
  /** Float32 zeros. */
  default Tensor zeros(long... shape) {
    return zeros(Shape.of(Checks.required(shape, "zeros: shape")), null);
  }

  /** Float32 zeros. */
  default Tensor zeros(Shape shape) {
    return zeros(shape, null);
  }

  /** Zeros of the given dtype. */
  default Tensor zeros(Shape shape, @Nullable DType dtype) {
    return Calls.run(this, "zeros", context -> CreationRules.zeros(context, shape, dtype));
  }

  /** Float32 ones. */
  default Tensor ones(long... shape) {
    return ones(Shape.of(Checks.required(shape, "ones: shape")), null);
  }

  /** Float32 ones. */
  default Tensor ones(Shape shape) {
    return ones(shape, null);
  }

  /** Ones of the given dtype. */
  default Tensor ones(Shape shape, @Nullable DType dtype) {
    return Calls.run(this, "ones", context -> CreationRules.ones(context, shape, dtype));
  }

  /** {@link #full(Shape, Object, DType)} in the dtype that the fill's Java type implies. */
  default Tensor full(Shape shape, Object fillValue) {
    return full(shape, fillValue, null);
  }

  /** A tensor filled with a literal, or with data that broadcasts to the shape. */
  default Tensor full(Shape shape, Object fillValue, @Nullable DType dtype) {
    return Calls.run(this, "full", context -> CreationRules.full(context, shape, fillValue, dtype));
  }

  /** Ones with the shape, dtype and device of {@code x}. */
  default Tensor onesLike(Tensor x) {
    return onesLike(x, null);
  }

  /** Ones with the shape and device of {@code x}, and its dtype unless one is given. */
  default Tensor onesLike(Tensor x, @Nullable DType dtype) {
    return Calls.run(this, "ones_like", x, value -> CreationRules.onesLike(value, dtype));
  }

  /** The float32 identity matrix. */
  default Tensor eye(long n) {
    return eye(n, n, 0, null);
  }

  /** An n by m float32 matrix with ones on its main diagonal. */
  default Tensor eye(long n, long m) {
    return eye(n, m, 0, null);
  }

  /** An n by m matrix with ones on diagonal {@code k}; positive is above the main one. */
  default Tensor eye(long n, long m, long k, @Nullable DType dtype) {
    return Calls.run(this, "eye", context -> CreationRules.eye(context, n, m, k, dtype));
  }

  /** Fifty evenly spaced values, both ends included. */
  default Tensor linspace(Number start, Number stop) {
    return linspace(start, stop, 50);
  }

  /** Evenly spaced values, both ends included. */
  default Tensor linspace(Number start, Number stop, long num) {
    return linspace(start, stop, num, true, null);
  }

  /**
   * Evenly spaced values, worked out in float64; an integer dtype floors them. The default dtype is
   * float64 if an end is a {@code double} or {@code long}, else float32.
   */
  default Tensor linspace(
      Number start, Number stop, long num, boolean endpoint, @Nullable DType dtype) {
    return Calls.run(
        this,
        "linspace",
        context -> CreationRules.linspace(context, start, stop, num, endpoint, dtype));
  }

  /**
   * Evenly spaced values between ends that broadcast together, along a new axis, by default in the
   * float of their promoted dtype.
   */
  default Tensor linspace(
      Tensor start, Tensor stop, long num, boolean endpoint, @Nullable DType dtype, int axis) {
    return Calls.elementwise(
        this,
        "linspace",
        ends -> CreationRules.linspace(ends, num, endpoint, dtype, axis),
        start,
        stop);
  }

  /** Float32 one-hot rows along a new last axis. */
  default Tensor oneHot(Tensor x, long numClasses) {
    return oneHot(x, numClasses, -1, null);
  }

  /** Encodes integer labels along a new axis. A label outside the classes gives zeros. */
  default Tensor oneHot(Tensor x, long numClasses, int axis, @Nullable DType dtype) {
    return Calls.run(
        this, "one_hot", x, value -> CreationRules.oneHot(value, numClasses, axis, dtype));
  }

  /** The same, followed by the step if {@code retstep} is set. With no interval, that is NaN. */
  default List<Tensor> linspace(
      Operand start,
      Operand stop,
      long num,
      boolean endpoint,
      boolean retstep,
      @Nullable DType dtype,
      int axis) {
    return Calls.runForMany(
        this,
        "linspace",
        context ->
            SequenceRules.linspace(
                Operands.of(context, start, stop), num, endpoint, retstep, dtype, axis));
  }
}
