package io.isomer.cli;

import java.util.Collection;
import java.util.Locale;
import java.util.function.Predicate;

/** The comparisons behind some outcomes. */
record Counts(long passed, long known, long failed) {
  static Counts of(Collection<Outcome> outcomes) {
    return new Counts(
        sum(outcomes, Outcome.Status.PASSED::equals),
        sum(outcomes, Outcome.Status.KNOWN_FAILURE::equals),
        sum(outcomes, Outcome.Status::failsRun));
  }

  private static long sum(Collection<Outcome> outcomes, Predicate<Outcome.Status> wanted) {
    return outcomes.stream()
        .filter(outcome -> wanted.test(outcome.status()))
        .mapToLong(Outcome::count)
        .sum();
  }

  long total() {
    return passed + known + failed;
  }

  String describe() {
    return String.format(Locale.ROOT, "%,d passed, %,d failed", passed, failed)
        + (known == 0 ? "" : ", " + Terminal.count(known, "known failure"));
  }
}
