package io.isomer.tensorflow.internal;

import io.isomer.DType;
import io.isomer.spi.Operation;
import io.isomer.spi.TensorType;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;

/**
 * Receives the kernels that an op is lowered to, on one device. {@link EagerBuilder} runs them, and
 * {@link GraphBuilder} writes them into a function.
 */
abstract class KernelBuilder {
  final Device device;
  private long elements;

  KernelBuilder(Device device) {
    this.device = device;
  }

  /** One node for each of the operation's results. */
  final List<Node> lowerAll(Operation operation, Node[] inputs) {
    elements = operation.result().size();
    for (int i = 0; i < inputs.length; i++) {
      elements = Math.max(elements, operation.input(i).size());
    }
    return Objects.requireNonNull(Kernels.of(operation, device)).lowerAll(this, operation, inputs);
  }

  final Node lower(Operation operation, Node[] inputs) {
    return lowerAll(operation, inputs).get(0);
  }

  /** The size of the largest input or result of the operation that is being lowered. */
  final long elements() {
    return elements;
  }

  /** Adds a kernel, whose results end on the device even if it runs on the host. */
  abstract List<Node> emit(Launch launch, List<DType> results, boolean onHost);

  /**
   * A small tensor from the bits of its elements. TensorFlow brings it to where a kernel wants it.
   */
  abstract Node constant(TensorType type, long... bits);

  /** A constant as a result, which must lie on the device. */
  abstract Node placed(TensorType type, long... bits);

  abstract Node transfer(Node x);

  /** A bitcast of one byte, for bool and float8, which Bitcast does not take. */
  abstract Node reinterpret(Node x, DType target);

  Node reshape(Node x, long... dims) {
    return kernel("Reshape", x, longs(dims)).run();
  }

  /** One of two ways, by a bool scalar. */
  abstract List<Node> chooseAll(
      Node flag, Supplier<List<Node>> whenTrue, Supplier<List<Node>> whenFalse);

  final Node choose(Node flag, Supplier<Node> whenTrue, Supplier<Node> whenFalse) {
    return chooseAll(flag, () -> List.of(whenTrue.get()), () -> List.of(whenFalse.get())).get(0);
  }

  /**
   * Throws for the operation's values unless a bool scalar holds. The kernels after it may still
   * run.
   */
  abstract void require(Node valid);

  /**
   * Tries the one kernel that is right for most values, where its error on others can be caught.
   */
  abstract <T> T attempt(Supplier<T> direct, Supplier<T> careful);

  /** Whether XLA compiles the kernels, so that none of TensorFlow's own runs. */
  boolean isFused() {
    return false;
  }

  /** Whether the GPU's own kernels run, with their gaps and faults. */
  final boolean onGpu() {
    return device.gpu() && !isFused();
  }

  /** Whether asking a flag costs less than a few more kernels. */
  boolean takesShortcuts() {
    return !device.gpu() && !isFused();
  }

  /** Takes a quicker way to the same result if a flag allows it. */
  final Node shortcut(Supplier<Node> flag, Supplier<Node> quick, Supplier<Node> general) {
    return takesShortcuts() ? choose(flag.get(), quick, general) : general.get();
  }

  final Launch kernel(String name, Node... inputs) {
    return new Launch(this, name, inputs);
  }

  final boolean has(String kernel, DType dtype) {
    return isFused() || device.has(kernel, dtype);
  }

  final Node bits(DType dtype, long bits) {
    return constant(TensorType.of(dtype), bits);
  }

  final Node longs(long... values) {
    return constant(TensorType.of(DType.INT64, values.length), values);
  }

  final Node ints(int... values) {
    long[] wide = new long[values.length];
    Arrays.setAll(wide, i -> values[i]);
    return constant(TensorType.of(DType.INT32, wide.length), wide);
  }

  final Node int32(long value) {
    return bits(DType.INT32, value);
  }

  final Node int64(long value) {
    return bits(DType.INT64, value);
  }

  /** The numbers from 0 to {@code count}, exclusive. */
  final Node counting(DType dtype, long count) {
    return kernel("Range", bits(dtype, 0), bits(dtype, count), bits(dtype, 1)).run();
  }
}
