package io.isomer.tensorflow.internal;

import io.isomer.tensorflow.internal.capi.KernelRegistry;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.tensorflow.proto.DataType;
import org.tensorflow.proto.FunctionDef;
import org.tensorflow.proto.NodeDef;
import org.tensorflow.proto.OpDef;
import org.tensorflow.proto.TensorProto;

/**
 * One of TensorFlow's functions, while it is written. What it uses of another becomes an argument.
 */
final class Body {
  /** Whether XLA compiles it. */
  final boolean fused;

  /** Bool scalars that must hold, and that no node asserts yet. */
  final List<Node> checks = new ArrayList<>();

  private final Map<Output, String> arguments = new LinkedHashMap<>();
  private final List<Output> captured = new ArrayList<>();
  private final Map<Output, String> constants = new HashMap<>();
  private final FunctionDef.Builder function = FunctionDef.newBuilder();
  private @Nullable String latest;

  /**
   * A tensor of some function.
   *
   * @param body where it is made; null for a constant, and for an argument that only the caller has
   * @param name what that function calls it
   * @param type its dtype
   * @param value the elements of a constant
   */
  record Output(@Nullable Body body, String name, DataType type, @Nullable TensorProto value) {
    static Output constant(TensorProto value) {
      return new Output(null, "", value.getDtype(), value);
    }
  }

  Body(boolean fused) {
    this.fused = fused;
  }

  static List<DataType> types(Collection<Output> outputs) {
    return outputs.stream().map(Output::type).toList();
  }

  /** What it uses of other functions, in the order of its arguments. */
  List<Output> captured() {
    return List.copyOf(captured);
  }

  /** Its next argument. */
  Output parameter(DataType type) {
    Output parameter = new Output(null, "a" + arguments.size(), type, null);
    arguments.put(parameter, parameter.name());
    return new Output(this, parameter.name(), type, null);
  }

  /**
   * Adds a node that runs after all before it. The order of a program is what bounds its memory,
   * and keeps its checks before its loops.
   */
  List<Output> add(NodeDef.Builder node, List<Output> inputs, List<DataType> results) {
    inputs.forEach(input -> node.addInput(use(input)));
    if (latest != null && !fused) {
      node.addInput("^" + latest);
    }
    String name = define(node);
    latest = name;
    return IntStream.range(0, results.size())
        .mapToObj(
            i ->
                new Output(
                    this,
                    name + ":" + KernelRegistry.outputName(node.getOp(), i),
                    results.get(i),
                    null))
        .toList();
  }

  /** Has the latest node run even if no result needs it. */
  void root() {
    String name = Objects.requireNonNull(latest);
    function
        .putControlRet(name, name)
        .getSignatureBuilder()
        .addControlOutput(name)
        .setIsStateful(true);
  }

  /** Adds to its results. */
  void returns(List<Output> results) {
    for (Output result : results) {
      String name = "r" + function.getRetCount();
      function
          .putRet(name, use(result))
          .getSignatureBuilder()
          .addOutputArgBuilder()
          .setName(name)
          .setType(result.type());
    }
  }

  /**
   * Makes it a loop's body, whose state is what it captured, and then the values that it replaces.
   */
  void returnsAsTurn(List<Output> results) {
    results.forEach(this::use);
    returns(captured());
    returns(results);
    types(results).forEach(this::parameter);
  }

  boolean isEmpty() {
    return latest == null;
  }

  FunctionDef finish(String name) {
    FunctionDef.Builder finished = function.clone();
    OpDef.Builder signature = finished.getSignatureBuilder().setName(name);
    arguments.forEach(
        (argument, own) -> signature.addInputArgBuilder().setName(own).setType(argument.type()));
    return finished.build();
  }

  private String use(Output output) {
    TensorProto value = output.value();
    // XLA reorders the arithmetic on a float that it knows.
    if (value != null && !(fused && isInexact(output.type()))) {
      return constants.computeIfAbsent(
          output, unused -> define(Protos.constant(value)) + ":output:0");
    }
    return output.body() == this
        ? output.name()
        : arguments.computeIfAbsent(
            output,
            unused -> {
              captured.add(output);
              return "a" + arguments.size();
            });
  }

  private static boolean isInexact(DataType type) {
    return switch (type) {
      case DT_HALF, DT_BFLOAT16, DT_FLOAT, DT_DOUBLE, DT_COMPLEX64, DT_COMPLEX128 -> true;
      default -> false;
    };
  }

  private String define(NodeDef.Builder node) {
    String name = "n" + function.getNodeDefCount();
    function.addNodeDef(node.setName(name).build());
    return name;
  }
}
