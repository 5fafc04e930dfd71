package io.isomer.conformance.internal.run;

import io.isomer.Backend;
import io.isomer.Tensor;
import io.isomer.conformance.internal.cases.Case;
import io.isomer.conformance.internal.cases.Outcome;
import io.isomer.conformance.internal.data.FloatFormat;
import io.isomer.conformance.internal.data.HostTensor;
import io.isomer.conformance.internal.ops.FinishedCall;
import io.isomer.conformance.internal.ops.OpSpec;
import io.isomer.conformance.internal.ops.Parameter;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Works out what a program gives on a backend that takes subnormals as zero. */
final class Flushing implements Interpreter.Interceptor {
  private final Backend backend;
  private final int flushedOperands;
  private int mostOperands;
  private boolean sawSubnormal;

  private Flushing(Backend backend, int flushedOperands) {
    this.backend = backend;
    this.flushedOperands = flushedOperands;
  }

  /**
   * The other outcomes that flushing may give, or null if no cast or computation meets a subnormal.
   * A backend may flush one operand and not another, so each choice is tried.
   */
  static @Nullable List<Outcome> alternatives(Backend backend, Case testCase, Outcome plain) {
    Flushing resultsOnly = new Flushing(backend, 0);
    Set<Outcome> outcomes = new LinkedHashSet<>();
    outcomes.add(flushed(Interpreter.run(backend, testCase, resultsOnly)));
    if (!resultsOnly.sawSubnormal) {
      return null;
    }
    for (int choice = 1; choice < 1 << resultsOnly.mostOperands; choice++) {
      outcomes.add(flushed(Interpreter.run(backend, testCase, new Flushing(backend, choice))));
    }
    outcomes.remove(flushed(plain));
    return outcomes.stream().filter(plain::hasFormOf).toList();
  }

  /** Results with every zero and subnormal as +0, the form in which flushed ones are compared. */
  static Outcome flushed(Outcome outcome) {
    List<HostTensor> tensors =
        outcome.tensors().stream()
            .map(
                tensor -> {
                  if (!FloatFormat.mayFlush(tensor.dtype())) {
                    return tensor;
                  }
                  double tiny = FloatFormat.of(tensor.dtype()).smallestNormal();
                  return tensor.mapParts(
                      part -> Math.abs(tensor.part(part)) <= tiny ? 0 : tensor.part(part));
                })
            .toList();
    return new Outcome(outcome.kind(), tensors, outcome.message());
  }

  @Override
  public Object call(OpSpec spec, Map<String, @Nullable Object> values, boolean last) {
    Object result = spec.invoke(backend, values);
    if (!FinishedCall.of(backend, spec, values, result).computes()) {
      return result;
    }
    List<Tensor> tensors =
        values.values().stream().filter(Tensor.class::isInstance).map(Tensor.class::cast).toList();
    boolean wide =
        tensors.isEmpty()
            || tensors.stream()
                .anyMatch(tensor -> tensor.dtype().realPart().itemSize() == Double.BYTES);
    Map<String, @Nullable Object> read = new HashMap<>(values);
    int operand = 0;
    for (Parameter parameter : spec.parameters()) {
      if (parameter.isData()) {
        Object flushed =
            flush(values.get(parameter.name()), wide ? Double.MIN_NORMAL : Float.MIN_NORMAL, false);
        if ((flushedOperands >> operand & 1) != 0) {
          read.put(parameter.name(), flushed);
        }
        operand++;
      }
    }
    mostOperands = Math.max(mostOperands, operand);
    return Objects.requireNonNull(
        flush(flushedOperands == 0 ? result : spec.invoke(backend, read), 0, true));
  }

  private @Nullable Object flush(@Nullable Object value, double smallestLiteral, boolean isResult) {
    if (value instanceof List<?> list) {
      return list.stream().map(item -> flush(item, smallestLiteral, isResult)).toList();
    }
    if (value instanceof Double literal && literal != 0 && Math.abs(literal) < smallestLiteral) {
      sawSubnormal = true;
      return 0 * literal;
    }
    if (!(value instanceof Tensor tensor) || !FloatFormat.mayFlush(tensor.dtype())) {
      return value;
    }
    // Hardware also flushes a subnormal result that would round up to the smallest normal number.
    double tiny = FloatFormat.of(tensor.dtype()).smallestNormal();
    double limit = isResult ? tiny : Math.nextDown(tiny);
    HostTensor host = HostTensor.download(tensor);
    HostTensor flushed =
        host.mapParts(
            part -> Math.abs(host.part(part)) <= limit ? 0 * host.part(part) : host.part(part));
    if (flushed.equals(host)) {
      return value;
    }
    sawSubnormal = true;
    return flushed.upload(backend);
  }
}
