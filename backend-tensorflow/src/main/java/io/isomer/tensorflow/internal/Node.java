package io.isomer.tensorflow.internal;

import io.isomer.DType;
import io.isomer.tensorflow.internal.capi.NativeTensor;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.stream.IntStream;

/**
 * A tensor among the {@link Steps} of one operation.
 *
 * @param spent whether its next use is its last, so that its memory can be freed or reused then
 */
record Node(Steps steps, NativeTensor tensor, boolean spent) {
  DType dtype() {
    return tensor.dtype();
  }

  Node spend() {
    return new Node(steps, tensor, true);
  }

  /** The same tensor, for a use that is not its last. */
  Node retained() {
    return steps.borrowed(tensor);
  }

  Node apply(String kernel) {
    return steps.kernel(kernel, this).run();
  }

  Node apply(String kernel, Node other) {
    return steps.kernel(kernel, this, other).run();
  }

  Node apply(String kernel, long other) {
    return apply(kernel, integer(other));
  }

  Node test(String kernel) {
    return steps.kernel(kernel, this).run(DType.BOOL);
  }

  Node test(String kernel, Node other) {
    return steps.kernel(kernel, this, other).run(DType.BOOL);
  }

  Node select(Node whenTrue, Node whenFalse) {
    return Moves.run(
        steps,
        "SelectV2",
        data -> steps.kernel("SelectV2", this, data[0], data[1]),
        whenTrue,
        whenFalse);
  }

  Node reshape(long... dims) {
    if (steps.device.gpu() && dtype() == DType.INT32) {
      // The GPU's int32 Reshape works in host memory, and so would copy.
      return bitcast(DType.FLOAT32).spend().reshape(dims).spend().bitcast(DType.INT32);
    }
    return steps.kernel("Reshape", this, steps.longs(dims)).run();
  }

  Node reduce(String kernel, int[] axes, boolean keepdims) {
    Node result =
        steps.kernel(kernel, retained(), steps.ints(axes)).with("keep_dims", keepdims).run();
    if (!steps.device.gpu()
        || !dtype().isFloat()
        || !(kernel.equals("Max") || kernel.equals("Min"))) {
      steps.discard(this);
      return result;
    }
    // The GPU starts from the finite extreme, which an infinity never beats. Dividing by 0 restores
    // it.
    Node infinity =
        real(kernel.equals("Max") ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY);
    Node others = test("NotEqual", infinity).spend().reduce("Any", axes, keepdims).spend();
    return result.spend().apply("RealDiv", others.convert(dtype()).spend());
  }

  /** TensorFlow's own Cast, with all its faults. {@link Casts} has the exact one. */
  Node convert(DType target) {
    return target == dtype() ? this : steps.kernel("Cast", this).with("DstT", target).run(target);
  }

  Node bitcast(DType target) {
    return target == dtype()
        ? this
        : steps.kernel("Bitcast", this).with("type", target).run(target);
  }

  /**
   * A bitcast of one byte, for bool and float8. It goes by way of the host, which on a CPU is free.
   */
  Node reinterpret(DType target) {
    Node result = steps.own(steps.caller.host().reinterpret(tensor, target));
    steps.discard(this);
    return steps.fromHost(result.spend());
  }

  /** With zeros for subnormals, which Pow and Atan2 would read as neither themselves nor zero. */
  Node flushed() {
    return apply("Mul", real(1));
  }

  /** A scalar of this integer dtype. */
  Node integer(long value) {
    return steps.bits(dtype(), value);
  }

  /** A scalar of this dtype, float32 or float64. */
  Node real(double value) {
    return steps.bits(
        dtype(),
        dtype() == DType.FLOAT32
            ? Float.floatToRawIntBits((float) value)
            : Double.doubleToRawLongBits(value));
  }

  /** Reduces everything by Min or Max, and reads the result: a 32-bit or 64-bit signed number. */
  Number readExtreme(String kernel, int rank) {
    long bits = retained().reduce(kernel, IntStream.range(0, rank).toArray(), false).readBits();
    return switch (dtype()) {
      case FLOAT32 -> Float.valueOf(Float.intBitsToFloat((int) bits));
      case FLOAT64 -> Double.valueOf(Double.longBitsToDouble(bits));
      case INT32 -> Integer.valueOf((int) bits);
      default -> Long.valueOf(bits);
    };
  }

  /** The bits of the first element, zero-extended. */
  long readBits() {
    ByteBuffer bytes = ByteBuffer.allocate(Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
    steps
        .caller
        .host()
        .download(tensor, 0, dtype().itemSize(), (offset, window) -> bytes.put(window));
    return bytes.getLong(0);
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
