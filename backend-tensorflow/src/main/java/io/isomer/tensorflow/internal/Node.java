package io.isomer.tensorflow.internal;

import io.isomer.DType;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A tensor of a {@link KernelBuilder}.
 *
 * @param builder where it belongs
 * @param dtype its dtype as TensorFlow knows it
 * @param number by which the builder knows it
 * @param literal its bits, if it is a scalar that is known without a read
 */
record Node(KernelBuilder builder, DType dtype, int number, @Nullable Long literal) {

  Node apply(String kernel) {
    return builder.kernel(kernel, this).run();
  }

  Node apply(String kernel, Node other) {
    return builder.kernel(kernel, this, other).run();
  }

  Node apply(String kernel, long other) {
    return apply(kernel, integer(other));
  }

  Node test(String kernel) {
    return builder.kernel(kernel, this).run(DType.BOOL);
  }

  Node test(String kernel, Node other) {
    return builder.kernel(kernel, this, other).run(DType.BOOL);
  }

  Node select(Node whenTrue, Node whenFalse) {
    return Moves.run(
        builder,
        "SelectV2",
        data -> builder.kernel("SelectV2", this, data[0], data[1]),
        whenTrue,
        whenFalse);
  }

  Node reshape(long... dims) {
    if (builder.onGpu() && dtype() == DType.INT32) {
      // The GPU's int32 Reshape works in host memory, and so would copy.
      return bitcast(DType.FLOAT32).reshape(dims).bitcast(DType.INT32);
    }
    return builder.reshape(this, dims);
  }

  Node reduce(String kernel, int[] axes, boolean keepdims) {
    Node result =
        builder.kernel(kernel, this, builder.ints(axes)).with("keep_dims", keepdims).run();
    if (!builder.onGpu() || !dtype().isFloat() || !(kernel.equals("Max") || kernel.equals("Min"))) {
      return result;
    }
    // The GPU starts from the finite extreme, which an infinity never beats. Dividing by 0 restores
    // it.
    Node infinity =
        real(kernel.equals("Max") ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY);
    Node others = test("NotEqual", infinity).reduce("Any", axes, keepdims);
    return result.apply("RealDiv", others.convert(dtype()));
  }

  /** TensorFlow's own Cast, with all its faults. {@link Casts} has the exact one. */
  Node convert(DType target) {
    return target == dtype() ? this : builder.kernel("Cast", this).with("DstT", target).run(target);
  }

  Node bitcast(DType target) {
    return target == dtype()
        ? this
        : builder.kernel("Bitcast", this).with("type", target).run(target);
  }

  Node reinterpret(DType target) {
    return builder.reinterpret(this, target);
  }

  /** With zeros for subnormals, which Pow and Atan2 would read as neither themselves nor zero. */
  Node flushed() {
    return apply("Mul", real(1));
  }

  /** A scalar of this integer dtype. */
  Node integer(long value) {
    return builder.bits(dtype(), value);
  }

  /** A scalar of this dtype, float32 or float64. */
  Node real(double value) {
    return builder.bits(
        dtype(),
        dtype() == DType.FLOAT32
            ? Float.floatToRawIntBits((float) value)
            : Double.doubleToRawLongBits(value));
  }

  /** Reduces all of its axes by Min or Max. */
  Node extreme(String kernel, int rank) {
    return rank == 0 ? this : reduce(kernel, IntStream.range(0, rank).toArray(), false);
  }

  /** The value of a float32 or float64 literal, or else NaN. */
  double knownReal() {
    return literal == null
        ? Double.NaN
        : dtype == DType.FLOAT32
            ? Float.intBitsToFloat(literal.intValue())
            : Double.longBitsToDouble(literal);
  }

  Node and(Node other) {
    return apply("LogicalAnd", other);
  }

  /** The signed or unsigned integer of this item size. */
  DType integerType(boolean signed) {
    return switch (dtype().itemSize()) {
      case 1 -> signed ? DType.INT8 : DType.UINT8;
      case 2 -> signed ? DType.INT16 : DType.UINT16;
      case 4 -> signed ? DType.INT32 : DType.UINT32;
      default -> signed ? DType.INT64 : DType.UINT64;
    };
  }
}
