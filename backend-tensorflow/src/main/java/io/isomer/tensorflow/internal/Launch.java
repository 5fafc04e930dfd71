package io.isomer.tensorflow.internal;

import io.isomer.DType;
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

  final KernelBuilder builder;
  final String kernel;
  final Node[] inputs;
  final List<Map.Entry<String, Object>> attributes = new ArrayList<>(0);

  /** Whether a function may reuse the results of the same call, though that keeps them longer. */
  boolean shared;

  Launch(KernelBuilder builder, String kernel, Node[] inputs) {
    this.builder = builder;
    this.kernel = kernel;
    this.inputs = inputs;
  }

  /** The attribute that holds the dtype of a kernel's data. */
  static String mainAttribute(String kernel) {
    return switch (kernel) {
      case "Cast" -> "SrcT";
      case "GatherV2" -> "Tparams";
      case "Range" -> "Tidx";
      case "TensorListStack" -> "element_dtype";
      default -> "T";
    };
  }

  Launch with(String name, Object value) {
    attributes.add(Map.entry(name, value));
    return this;
  }

  Launch shared() {
    shared = true;
    return this;
  }

  /** Runs it for a result in the dtype of its data. */
  Node run() {
    return run(dataType());
  }

  Node run(DType result) {
    return runAll(result).get(0);
  }

  List<Node> runAll(DType... dtypes) {
    List<DType> results = List.of(dtypes);
    Gpu card = builder.device.card();
    if (card == null || builder.isFused()) {
      return builder.emit(this, results, false);
    }
    Map<String, DType> types = types();
    if (dataType() != DType.STRING
        && card.has(kernel, types)
        && !(REDUCTIONS.contains(kernel) && builder.elements() > card.mostReduced())) {
      return card.run(this, results);
    }
    card.missed(kernel, types);
    return builder.emit(this, results, true);
  }

  /** The number of first inputs that make up a list. */
  int listed() {
    return kernel.equals("ConcatV2") ? inputs.length - 1 : 0;
  }

  private DType dataType() {
    return inputs[kernel.equals("SelectV2") || kernel.equals("Fill") ? 1 : 0].dtype();
  }

  /** The values of its type attributes. */
  Map<String, DType> types() {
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
