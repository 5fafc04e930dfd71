package io.isomer;

import io.isomer.internal.calls.Calls;
import io.isomer.internal.ops.CoreRules;
import io.isomer.internal.ops.CreationRules;
import io.isomer.internal.ops.SequenceRules;
import org.jspecify.annotations.Nullable;
import org.tensorflow.ndarray.Shape;

/**
 * Tensors that follow a formula, beside those of {@link CreationOps}. Part of {@link Backend}.
 *
 * <p>A null dtype means float32, or else the float of the arguments.
 */
public interface SequenceOps {
  /** {@link #identity(long, DType)} with no {@code dtype}. */
  default Tensor identity(long n) {
    return identity(n, null);
  }

  /** The identity matrix. */
  default Tensor identity(long n, @Nullable DType dtype) {
    return Calls.run(this, "identity", context -> SequenceRules.identity(context, n, dtype));
  }

  /** {@link #tri(long, Long, long, DType)} with Keras's defaults for the rest. */
  default Tensor tri(long n) {
    return tri(n, null, 0, null);
  }

  /** Ones on and below diagonal k of a matrix with n rows and m columns, or n if that is null. */
  default Tensor tri(long n, @Nullable Long m, long k, @Nullable DType dtype) {
    return Calls.run(this, "tri", context -> SequenceRules.tri(context, n, m, k, dtype));
  }

  /** {@link #empty(Shape, DType)} as float32. */
  default Tensor empty(Shape shape) {
    return empty(shape, null);
  }

  /** Zeros: Isomer has no tensor whose values are undefined. */
  default Tensor empty(Shape shape, @Nullable DType dtype) {
    return Calls.run(this, "empty", context -> CreationRules.zeros(context, shape, dtype));
  }

  /** {@link #emptyLike(Tensor, DType)} with no {@code dtype}. */
  default Tensor emptyLike(Tensor x) {
    return emptyLike(x, null);
  }

  /** Another name for {@code zerosLike}. */
  default Tensor emptyLike(Tensor x, @Nullable DType dtype) {
    return Calls.run(this, "empty_like", x, value -> CoreRules.zerosLike(value, dtype));
  }

  /** {@link #vander(Tensor, Long, boolean)} with {@code increasing} false and no {@code n}. */
  default Tensor vander(Tensor x) {
    return vander(x, null, false);
  }

  /**
   * The powers of a vector from n - 1 down to 0, or upwards, as columns. By default it is square.
   */
  default Tensor vander(Tensor x, @Nullable Long n, boolean increasing) {
    return Calls.run(this, "vander", x, value -> SequenceRules.vander(value, n, increasing));
  }

  /** {@link #multiHot(Tensor, long, int, DType)} with {@code axis} -1 and no {@code dtype}. */
  default Tensor multiHot(Tensor inputs, long numClasses) {
    return multiHot(inputs, numClasses, -1, null);
  }

  /** The largest of the one-hot rows, over axis 1 of the labels, or over a vector of them. */
  default Tensor multiHot(Tensor inputs, long numClasses, int axis, @Nullable DType dtype) {
    return Calls.run(
        this,
        "multi_hot",
        context -> SequenceRules.multiHot(context.use(inputs, "inputs"), numClasses, axis, dtype));
  }

  /** A triangular window of this length, in float32. */
  default Tensor bartlett(long x) {
    return Calls.run(this, "bartlett", context -> SequenceRules.bartlett(context, x));
  }

  /** Blackman's symmetric window of this length, in float32. */
  default Tensor blackman(long x) {
    return Calls.run(this, "blackman", context -> SequenceRules.blackman(context, x));
  }

  /** Hamming's symmetric window of this length, in float32. */
  default Tensor hamming(long x) {
    return Calls.run(this, "hamming", context -> SequenceRules.hamming(context, x));
  }

  /** Hann's symmetric window of this length, in float32. */
  default Tensor hanning(long x) {
    return Calls.run(this, "hanning", context -> SequenceRules.hanning(context, x));
  }

  /** Kaiser's symmetric window of this length, in float32. It narrows as beta grows. */
  default Tensor kaiser(long x, double beta) {
    return Calls.run(this, "kaiser", context -> SequenceRules.kaiser(context, x, beta));
  }

  /**
   * {@link #logspace(Operand, Operand, long, boolean, double, DType, int)} to base 10, with its
   * end, in float32.
   */
  default Tensor logspace(Number start, Number stop, long num) {
    return logspace(Literal.of(start), Literal.of(stop), num, true, 10, DType.FLOAT32, 0);
  }

  /** The base to the powers that {@code linspace} gives. */
  default Tensor logspace(
      Operand start,
      Operand stop,
      long num,
      boolean endpoint,
      double base,
      @Nullable DType dtype,
      int axis) {
    return Calls.elementwise(
        this,
        "logspace",
        operands -> SequenceRules.logspace(operands, num, endpoint, base, dtype, axis),
        start,
        stop);
  }

  /** {@link #geomspace(Operand, Operand, long, boolean, DType, int)} with its end, in float32. */
  default Tensor geomspace(Number start, Number stop, long num) {
    return geomspace(Literal.of(start), Literal.of(stop), num, true, DType.FLOAT32, 0);
  }

  /** Values in a constant ratio, between ends of one sign, along a new axis. */
  default Tensor geomspace(
      Operand start, Operand stop, long num, boolean endpoint, @Nullable DType dtype, int axis) {
    return Calls.elementwise(
        this,
        "geomspace",
        operands -> SequenceRules.geomspace(operands, num, endpoint, dtype, axis),
        start,
        stop);
  }
}
