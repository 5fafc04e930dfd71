package io.isomer.conformance.internal.cases;

import io.isomer.conformance.internal.data.HostTensor;
import io.isomer.conformance.internal.data.Tolerance;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What a case demands.
 *
 * @param outcome the expected results or refusal
 * @param tolerance how close results must be
 * @param ifFlushed what else a backend that flushes subnormals may give, or null if it has no leave
 * @param recordedFlushing whether the results themselves come from such a backend
 */
public record Expectation(
    Outcome outcome,
    Tolerance tolerance,
    @Nullable List<Outcome> ifFlushed,
    boolean recordedFlushing) {
  /** The number of elements that are expected. */
  public long elements() {
    return outcome.tensors().stream().mapToLong(HostTensor::size).sum();
  }

  /** How many of them the tolerance leaves {@linkplain Tolerance#unchecked unchecked}. */
  public long unchecked() {
    return outcome.tensors().stream()
        .mapToLong(
            tensor -> IntStream.range(0, tensor.size()).filter(tolerance.unchecked(tensor)).count())
        .sum();
  }
}
