package io.isomer.tensorflow.internal;

import io.isomer.DType;
import io.isomer.tensorflow.internal.capi.Caller;
import io.isomer.tensorflow.internal.capi.KernelRegistry;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * One kernel call. If the GPU lacks the kernel, or would miscount, it runs on the host, and its
 * result is moved back.
 */
final class Launch {
  private static final Set<String> REDUCTIONS =
      Set.of(
          "Sum",
          "Prod",
          "Mean",
          "Max",
          "Min",
          "Any",
          "All",
          "ArgMax",
          "ArgMin",
          "Cumsum",
          "TopKV2",
          "Softmax",
          "LogSoftmax");

  final Steps steps;
  final String kernel;
  final Node[] inputs;
  private final List<Map.Entry<String, Object>> attributes = new ArrayList<>(0);

  Launch(Steps steps, String kernel, Node[] inputs) {
    this.steps = steps;
    this.kernel = kernel;
    this.inputs = inputs;
  }

  /** The attribute that holds the dtype of a kernel's data. */
  static String mainAttribute(String kernel) {
    return switch (kernel) {
      case "Cast" -> "SrcT";
      case "GatherV2" -> "Tparams";
      case "Range" -> "Tidx";
      default -> "T";
    };
  }

  Launch with(String name, Object value) {
    attributes.add(Map.entry(name, value));
    return this;
  }

  /** Runs it for a result in the dtype of its data. */
  Node run() {
    return run(dataType());
  }

  Node run(DType result) {
    Gpu card = steps.device.card();
    if (card == null) {
      return execute(steps.device.fullName(), result);
    }
    Map<String, DType> types = types();
    if (dataType() != DType.STRING
        && card.has(kernel, types)
        && !(REDUCTIONS.contains(kernel)
            && steps.caller.sizeOf(inputs[0].tensor()) > card.mostReduced())) {
      return card.run(this, result);
    }
    card.missed(kernel, types);
    return steps.transfer(execute(steps.device.hostName(), result).spend());
  }

  Node execute(String device, DType result) {
    Caller caller = steps.caller;
    caller.begin(kernel, device);
    int listed = kernel.equals("ConcatV2") ? inputs.length - 1 : 0;
    if (listed > 0) {
      caller.inputList(Arrays.stream(inputs, 0, listed).map(Node::tensor).toList());
    }
    for (int i = listed; i < inputs.length; i++) {
      caller.input(inputs[i].tensor());
    }
    for (Map.Entry<String, Object> attribute : attributes) {
      caller.attribute(attribute.getKey(), attribute.getValue());
    }
    // With the last reference to an input, the kernel may write its result over it.
    for (Node input : inputs) {
      steps.discard(input);
    }
    return steps.own(
        kernel.equals("TopKV2") ? caller.executeForSecond(result) : caller.execute(result));
  }

  private DType dataType() {
    return inputs[kernel.equals("SelectV2") || kernel.equals("Fill") ? 1 : 0].dtype();
  }

  private Map<String, DType> types() {
    Map<String, DType> types =
        KernelRegistry.inferredTypes(kernel, Arrays.stream(inputs).map(Node::dtype).toList());
    attributes.forEach(
        attribute -> {
          if (attribute.getValue() instanceof DType dtype) {
            types.put(attribute.getKey(), dtype);
          }
        });
    return types;
  }
}
