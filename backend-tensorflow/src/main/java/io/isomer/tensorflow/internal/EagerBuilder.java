package io.isomer.tensorflow.internal;

import io.isomer.DType;
import io.isomer.spi.Engine;
import io.isomer.spi.InvalidValueException;
import io.isomer.spi.TensorType;
import io.isomer.tensorflow.internal.capi.Caller;
import io.isomer.tensorflow.internal.capi.KernelException;
import io.isomer.tensorflow.internal.capi.NativeTensor;
import java.nio.FloatBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Runs the kernels of one operation. It waits until the lowering is complete, and so knows the last
 * use of each intermediate result. Closing it frees all but the one that is kept.
 */
final class EagerBuilder extends KernelBuilder implements AutoCloseable {
  final Caller caller;
  private final List<Slot> slots = new ArrayList<>(4);
  private int done;
  private boolean finishing;

  /** A tensor, or the work that will give it. */
  private static final class Slot {
    Node[] inputs = {};
    @Nullable Supplier<NativeTensor> work;
    @Nullable NativeTensor tensor;
    boolean owned;
    boolean kept;
    int readers;
  }

  EagerBuilder(Caller caller, Device device) {
    super(device);
    this.caller = caller;
  }

  /** A tensor that someone else owns. */
  Node borrowed(NativeTensor tensor) {
    Slot slot = new Slot();
    slot.tensor = tensor;
    return add(slot, tensor.dtype(), tensor.literal());
  }

  Node own(NativeTensor tensor) {
    Node node = borrowed(tensor);
    slot(node).owned = true;
    return node;
  }

  /** Runs what is left, and hands the result over to the caller. */
  NativeTensor keep(Node result) {
    return keepAll(List.of(result)).get(0);
  }

  List<NativeTensor> keepAll(List<Node> results) {
    results.forEach(result -> slot(result).kept = true);
    finishing = true;
    for (int i = 0; i < done; i++) {
      freeIfUnread(slots.get(i));
    }
    catchUp();
    finishing = false;
    List<NativeTensor> tensors = new ArrayList<>(results.size());
    for (Node result : results) {
      tensors.add(slot(result).owned ? tensor(result) : caller.share(tensor(result)));
      slot(result).owned = false;
    }
    return tensors;
  }

  /**
   * As {@link #keep}, for a lowering whose last kernel may write over this input, which then holds
   * the result.
   */
  void keepIn(Node result, Node input) {
    NativeTensor target = tensor(input);
    slot(input).owned = true;
    try {
      NativeTensor made = keep(result);
      target.become(made);
    } finally {
      slot(input).owned = false;
    }
  }

  @Override
  List<Node> emit(Launch launch, List<DType> results, boolean onHost) {
    int first = slots.size();
    Node node = later(results.get(0), launch.inputs, () -> execute(launch, results, first, onHost));
    if (results.size() == 1) {
      return List.of(onHost ? transfer(node) : node);
    }
    List<Node> all = new ArrayList<>(List.of(node));
    results.stream().skip(1).forEach(dtype -> all.add(add(new Slot(), dtype, null)));
    return onHost ? all.stream().map(this::transfer).toList() : all;
  }

  /** Returns the first result, and puts any others into the slots after its own. */
  private NativeTensor execute(Launch launch, List<DType> results, int first, boolean onHost) {
    Node[] inputs = launch.inputs;
    caller.begin(launch.kernel, onHost ? device.hostName() : device.fullName());
    int listed = launch.listed();
    if (listed > 0) {
      caller.inputList(Arrays.stream(inputs, 0, listed).map(this::tensor).toList());
    }
    for (int i = listed; i < inputs.length; i++) {
      caller.input(tensor(inputs[i]));
    }
    for (Map.Entry<String, Object> attribute : launch.attributes) {
      caller.attribute(attribute.getKey(), attribute.getValue());
    }
    // With the last reference to an input, the kernel may write its result over it.
    freeIfUnread(inputs);
    device.record(Gpu.Traffic.LAUNCH);
    if (results.size() == 1) {
      return caller.execute(results.get(0));
    }
    List<NativeTensor> made = caller.execute(results);
    for (int i = 1; i < made.size(); i++) {
      slots.get(first + i).tensor = made.get(i);
      slots.get(first + i).owned = true;
    }
    return made.get(0);
  }

  @Override
  Node constant(TensorType type, long... bits) {
    return borrowed(caller.constant(type, bits));
  }

  @Override
  Node placed(TensorType type, long... bits) {
    return device.isHost()
        ? constant(type, bits)
        : borrowed(
            caller.constantOn(
                device.fullName(), type, bits, () -> device.record(Gpu.Traffic.COPY)));
  }

  private Node fromHost(Node x) {
    return device.isHost() ? x : transfer(x);
  }

  /** TensorFlow keeps every string on the host. */
  @Override
  Node transfer(Node x) {
    return x.dtype() == DType.STRING
        ? x
        : later(
            x.dtype(),
            new Node[] {x},
            () -> {
              device.record(Gpu.Traffic.COPY);
              return caller.copyTo(tensor(x), device.fullName());
            });
  }

  /** It goes by way of the host, which on a CPU is free. */
  @Override
  Node reinterpret(Node x, DType target) {
    return fromHost(
        later(target, new Node[] {x}, () -> caller.host().reinterpret(tensor(x), target)));
  }

  @Override
  List<Node> chooseAll(Node flag, Supplier<List<Node>> whenTrue, Supplier<List<Node>> whenFalse) {
    return (holds(flag) ? whenTrue : whenFalse).get();
  }

  @Override
  void require(Node valid) {
    if (!holds(valid)) {
      throw new InvalidValueException();
    }
  }

  /** A GPU's kernels would not notice. */
  @Override
  <T> T attempt(Supplier<T> direct, Supplier<T> careful) {
    if (!device.gpu()) {
      try {
        T result = direct.get();
        catchUp();
        return result;
      } catch (KernelException e) {
        if (!e.isInvalidArgument()) {
          throw e;
        }
        done = slots.size();
      }
    }
    return careful.get();
  }

  Node upload(TensorType type, Engine.Source source) {
    return fromHost(own(caller.host().upload(type, source)));
  }

  /** Runs all that is pending, and lends the first bytes of a result. */
  void read(Node x, long bytes, Engine.Sink sink) {
    catchUp();
    device.record(Gpu.Traffic.READ);
    caller.host().download(tensor(x), 0, bytes, sink);
  }

  boolean holds(Node flag) {
    byte[] value = new byte[1];
    read(flag, 1, (offset, window) -> window.get(value));
    return value[0] != 0;
  }

  float[] floats(Node x, int count) {
    FloatBuffer values = FloatBuffer.allocate(count);
    read(x, (long) Float.BYTES * count, (offset, window) -> values.put(window.asFloatBuffer()));
    return values.array();
  }

  /** On the host, a new handle on the same memory takes a fraction of a kernel's time. */
  @Override
  Node reshape(Node x, long... dims) {
    return device.isHost()
            && x.dtype() != DType.STRING
            && LongStream.of(dims).allMatch(dim -> dim > 0)
        ? later(x.dtype(), new Node[] {x}, () -> caller.host().reshape(tensor(x), dims))
        : super.reshape(x, dims);
  }

  private Node later(DType result, Node[] inputs, Supplier<NativeTensor> work) {
    Slot slot = new Slot();
    slot.inputs = inputs;
    slot.work = work;
    for (Node input : inputs) {
      slot(input).readers++;
    }
    return add(slot, result, null);
  }

  private Node add(Slot slot, DType dtype, @Nullable Long literal) {
    slots.add(slot);
    return new Node(this, dtype, slots.size() - 1, literal);
  }

  private void catchUp() {
    for (; done < slots.size(); done++) {
      Slot slot = slots.get(done);
      if (slot.work != null) {
        for (Node input : slot.inputs) {
          slot(input).readers--;
        }
        slot.tensor = slot.work.get();
        slot.owned = true;
        freeIfUnread(slot.inputs);
      }
    }
  }

  private void freeIfUnread(Node[] nodes) {
    for (Node node : nodes) {
      freeIfUnread(slot(node));
    }
  }

  /** Until the result is known, the lowering may still come back to any tensor. */
  private void freeIfUnread(Slot slot) {
    if (finishing && !slot.kept && slot.readers == 0) {
      free(slot);
    }
  }

  private static void free(Slot slot) {
    if (slot.owned && slot.tensor != null) {
      slot.tensor.close();
    }
  }

  private Slot slot(Node node) {
    return slots.get(node.number());
  }

  private NativeTensor tensor(Node node) {
    return Objects.requireNonNull(slot(node).tensor);
  }

  @Override
  public void close() {
    for (int i = 0; i < slots.size(); i++) {
      free(slots.get(i));
    }
    caller.close();
  }
}
