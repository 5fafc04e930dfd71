package io.isomer.djl.internal;

import ai.djl.Device;
import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.NDScope;
import ai.djl.nn.Block;
import ai.djl.nn.Parameter;
import ai.djl.training.ParameterStore;
import io.isomer.Backend;
import io.isomer.Compiled;
import io.isomer.Tensor;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A block traced with its parameters as constants, which lets the compiler prepare them once. */
final class BlockProgram implements AutoCloseable {
  private final Block block;
  private final Use use;
  private final List<Parameter> parameters;
  private final List<NDArray> arrays;
  private final Tracing tracing = new Tracing();
  private final Compiled compiled;

  /** Closes the program with the parameters, as it holds their values. */
  private final NDManager owner;

  private final String uid = NDManager.nextUid();

  private final Map<Integer, String> outputNames = new ConcurrentHashMap<>();
  private volatile boolean closed;

  /** Whether the block writes to an input, or a write to an output would reach another array. */
  private volatile boolean sharesMemory;

  /** Outputs that are views of one store, as after a split. A trace cannot tell if they overlap. */
  private final Queue<List<View>> siblings = new ConcurrentLinkedQueue<>();

  /** What a program depends on, besides the shapes, which {@link Compiled} tells apart. */
  record Use(IsomerEngine engine, Device device, List<@Nullable String> inputNames) {
    static Use of(NDList inputs) {
      IsomerArray first = IsomerArray.of(inputs.head());
      return new Use(
          first.getManager().getEngine(),
          first.getDevice(),
          inputs.stream().map(NDArray::getName).toList());
    }
  }

  BlockProgram(Block block, Use use, ParameterStore store) {
    this.block = block;
    this.use = use;
    parameters = block.getParameters().values();
    arrays = parameters.stream().map(Parameter::getArray).toList();
    compiled = use.engine().on(use.device()).compile(this::trace);
    owner = arrays.isEmpty() ? store.getManager() : arrays.get(0).getManager();
    owner.attachUncappedInternal(uid, this);
  }

  /** Null if the block has to run uncompiled, as a program cannot share memory as it does. */
  @Nullable NDList run(NDList inputs) {
    NDList outputs =
        sharesMemory
            ? null
            : IsomerArray.of(inputs.head())
                .call(
                    call -> {
                      List<Tensor> results = compiled.apply(call.read(inputs));
                      checkOverlaps(call.k);
                      return sharesMemory ? null : call.publish(results);
                    });
    if (outputs == null) {
      return null;
    }
    for (int i = 0; i < outputs.size(); i++) {
      outputs.get(i).setName(outputNames.get(i));
    }
    return outputs;
  }

  private List<Tensor> trace(List<Tensor> tensors) {
    IsomerEngine engine = use.engine();
    engine.tracing.set(tracing);
    try (NDManager manager = engine.newBaseManager(use.device());
        NDScope made = new NDScope()) {
      made.suppressNotUsedWarning();
      NDList inputs = IsomerManager.of(manager).call(use.device(), call -> call.publish(tensors));
      for (int i = 0; i < inputs.size(); i++) {
        inputs.get(i).setName(use.inputNames().get(i));
      }
      Map<Store, Long> given =
          inputs.stream()
              .map(input -> IsomerArray.of(input).view().store)
              .collect(Collectors.toMap(store -> store, Store::version));
      // A store of its own, as any copies that it makes for this device end with the trace.
      NDList outputs = block.forward(new ParameterStore(manager, false), inputs, false);
      noteSharing(given, outputs);
      for (int i = 0; i < outputs.size(); i++) {
        if (outputs.get(i).getName() != null) {
          outputNames.put(i, outputs.get(i).getName());
        }
      }
      return outputs.stream().map(Bridge::toTensor).toList();
    } finally {
      engine.tracing.remove();
    }
  }

  private void noteSharing(Map<Store, Long> inputs, NDList outputs) {
    Map<Store, List<View>> views =
        outputs.stream()
            .map(output -> IsomerArray.of(output).view())
            .collect(Collectors.groupingBy(view -> view.store));
    if (inputs.entrySet().stream().anyMatch(input -> input.getKey().version() != input.getValue())
        || views.keySet().stream()
            .anyMatch(store -> store.origin != tracing || inputs.containsKey(store))) {
      sharesMemory = true;
    }
    views.values().stream().filter(group -> group.size() > 1).forEach(siblings::add);
  }

  private void checkOverlaps(Backend k) {
    // A group leaves the queue only when it is settled, so that no other thread runs past it.
    for (List<View> group = siblings.peek(); group != null; group = siblings.peek()) {
      if (View.overlap(k, group)) {
        sharesMemory = true;
      }
      siblings.remove(group);
    }
  }

  @SuppressWarnings("ReferenceEquality") // An array's equals compares its elements.
  boolean isStale() {
    return closed
        || tracing.isStale()
        || IntStream.range(0, arrays.size())
            .anyMatch(
                i ->
                    !parameters.get(i).isInitialized()
                        || parameters.get(i).getArray() != arrays.get(i));
  }

  boolean closeIfStale() {
    if (isStale()) {
      close();
    }
    return closed;
  }

  @Override
  public void close() {
    closed = true;
    compiled.close();
    owner.detachInternal(uid);
  }
}
