package io.isomer.tensorflow.internal;

import io.isomer.DType;
import io.isomer.tensorflow.internal.capi.Caller;
import io.isomer.tensorflow.internal.capi.KernelException;
import io.isomer.tensorflow.internal.capi.NativeTensor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** The kernels of one operation, on one device. Closing it frees every result but the one kept. */
final class Steps implements AutoCloseable {
  final Caller caller;
  final Device device;

  private final List<NativeTensor> made = new ArrayList<>(4);

  Steps(Caller caller, Device device) {
    this.caller = caller;
    this.device = device;
  }

  /** A tensor that someone else owns. */
  Node borrowed(NativeTensor tensor) {
    return new Node(this, tensor, false);
  }

  Node own(NativeTensor tensor) {
    made.add(tensor);
    return borrowed(tensor);
  }

  /** Hands a result over to the caller. */
  NativeTensor keep(Node result) {
    return made.remove(result.tensor()) ? result.tensor() : caller.share(result.tensor());
  }

  /** Frees a spent intermediate now. Inputs and constants are not this object's to free. */
  void discard(Node node) {
    if (node.spent() && made.remove(node.tensor())) {
      node.tensor().close();
    }
  }

  Launch kernel(String name, Node... inputs) {
    return new Launch(this, name, inputs);
  }

  /** Brings a tensor from host memory to the device. TensorFlow keeps every string on the host. */
  Node fromHost(Node node) {
    return device.isHost() ? node : transfer(node);
  }

  Node transfer(Node node) {
    if (node.dtype() == DType.STRING) {
      return node;
    }
    Node copy = own(caller.copyTo(node.tensor(), device.fullName()));
    discard(node);
    return copy;
  }

  /** Whether the device has this kernel for this value of its main type attribute. */
  boolean has(String kernel, DType dtype) {
    Gpu card = device.card();
    return card == null || card.has(kernel, Map.of(Launch.mainAttribute(kernel), dtype));
  }

  Node bits(DType dtype, long bits) {
    return borrowed(caller.constant(dtype, true, bits));
  }

  Node longs(long... values) {
    return borrowed(caller.constant(DType.INT64, false, values));
  }

  Node ints(int... values) {
    long[] wide = new long[values.length];
    Arrays.setAll(wide, i -> values[i]);
    return borrowed(caller.constant(DType.INT32, false, wide));
  }

  Node int32(long value) {
    return bits(DType.INT32, value);
  }

  Node int64(long value) {
    return bits(DType.INT64, value);
  }

  /** The numbers from 0 up to, and without, {@code count}. */
  Node counting(DType dtype, long count) {
    return kernel("Range", bits(dtype, 0), bits(dtype, count), bits(dtype, 1)).run();
  }

  /**
   * Tries the one kernel that is right for most values. If it refuses them, or runs on a GPU, which
   * would not notice, the careful way is taken.
   */
  Node attempt(Supplier<Node> direct, Supplier<Node> careful) {
    if (!device.gpu()) {
      try {
        return direct.get();
      } catch (KernelException e) {
        if (!e.isInvalidArgument()) {
          throw e;
        }
      }
    }
    return careful.get();
  }

  @Override
  public void close() {
    for (int i = 0; i < made.size(); i++) {
      made.get(i).close();
    }
    caller.close();
  }
}
