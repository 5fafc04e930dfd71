package io.isomer.tensorflow.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.isomer.conformance.internal.cases.CaseReader;
import io.isomer.conformance.internal.kit.Check;
import io.isomer.conformance.internal.kit.KitChecks;
import io.isomer.conformance.internal.kit.Subject;
import io.isomer.conformance.internal.run.Status;
import io.isomer.spi.Engine;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Runs a part of the suite, for settings on which the whole takes minutes. */
final class Suite {
  private static final List<Check> CHECKS = KitChecks.all(CaseReader.builtIn());

  private Suite() {}

  static List<String> failures(Supplier<Engine<?>> engine, String device, Predicate<Check> part) {
    assertThat(CHECKS).anyMatch(part);
    try (Subject subject = new Subject(engine, device)) {
      return CHECKS.stream()
          .filter(part)
          .flatMap(
              check ->
                  Stream.of(check.run(subject))
                      .filter(ending -> ending.status() != Status.PASSED)
                      .map(ending -> check.id() + ": " + ending.message()))
          .toList();
    }
  }
}
