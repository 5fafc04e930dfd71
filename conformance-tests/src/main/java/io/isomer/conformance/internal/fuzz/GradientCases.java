package io.isomer.conformance.internal.fuzz;

import io.isomer.Backend;
import io.isomer.conformance.internal.cases.Call;
import io.isomer.conformance.internal.cases.Case;
import io.isomer.conformance.internal.cases.CaseWriter;
import io.isomer.conformance.internal.cases.Grad;
import io.isomer.conformance.internal.cases.Outcome;
import io.isomer.conformance.internal.data.HostTensor;
import io.isomer.conformance.internal.run.CaseRunner;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns a fuzzed call into a case that asks for its gradients. */
final class GradientCases {
  private static final int LARGEST = 5000;

  private GradientCases() {}

  /**
   * The call with only moderate floats, ties and zeros kept. Near overflow a gradient depends on
   * the order of its steps.
   */
  static Call tamed(Call call) {
    return Shrinker.mapTensors(
        call,
        tensor ->
            !tensor.dtype().isFloat() && !tensor.dtype().isComplex()
                ? tensor
                : tensor.mapParts(
                    i -> isModerate(tensor.part(i)) ? tensor.part(i) : 2 * Math.sin(i + 1)));
  }

  private static boolean isModerate(double value) {
    return value == 0 || (Math.abs(value) > 0.01 && Math.abs(value) < 4);
  }

  /** The case, or null if the call has no gradient that is worth comparing. */
  static @Nullable Case of(String id, Call call, Backend oracle) {
    List<String> wrt =
        call.args().keySet().stream()
            .filter(
                name ->
                    call.args().get(name) instanceof HostTensor tensor
                        && isComputed(tensor)
                        && tensor.size() <= LARGEST)
            .toList();
    if (wrt.isEmpty()
        || call.args().values().stream()
            .anyMatch(
                value ->
                    value instanceof Number number
                        && call.spec().smooth()
                        && !isModerate(number.doubleValue())
                        && (value instanceof Double || Math.abs(number.doubleValue()) > LARGEST))) {
      return null;
    }
    Outcome forward = new CaseRunner(oracle).run(CaseWriter.of(id, call));
    if (!forward.returned()
        || !isComputed(forward.tensors().get(0))
        || !forward.tensors().stream().allMatch(GradientCases::isFinite)) {
      return null;
    }
    List<@Nullable HostTensor> cotangents = new ArrayList<>();
    forward
        .tensors()
        .forEach(
            result ->
                cotangents.add(
                    result.dtype().isFloat() ? result.mapParts(i -> Math.cos(3 * i + 1)) : null));
    return CaseWriter.of(
        id,
        call,
        new Grad(
            wrt,
            forward.kind() == Outcome.Kind.LIST
                ? cotangents
                : Objects.requireNonNull(cotangents.get(0))));
  }

  private static boolean isComputed(HostTensor tensor) {
    return tensor.dtype().isFloat() && !tensor.dtype().isFloat8();
  }

  private static boolean isFinite(HostTensor result) {
    return !result.dtype().isFloat()
        || IntStream.range(0, result.size()).allMatch(i -> Double.isFinite(result.part(i)));
  }
}
