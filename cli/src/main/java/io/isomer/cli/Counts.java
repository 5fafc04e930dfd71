package io.isomer.cli;

import java.util.Collection;
import java.util.Locale;
import java.util.function.Predicate;

/** The comparisons behind some outcomes. */
record Counts(
    long passed,
    long known,
    long failed,
    long unchecked,
    long notCompared,
    long uncheckedElements) {
  static Counts of(Collection<Finding> outcomes) {
    return new Counts(
        sum(outcomes, Finding.Status.PASSED::equals),
        sum(outcomes, Finding.Status.KNOWN_FAILURE::equals),
        sum(outcomes, Finding.Status::failsRun),
        sum(outcomes, Finding.Status.UNCHECKED::equals),
        sum(outcomes, Finding.Status.NOT_COMPARED::equals),
        outcomes.stream().mapToLong(Finding::unchecked).sum());
  }

  private static long sum(Collection<Finding> outcomes, Predicate<Finding.Status> wanted) {
    return outcomes.stream()
        .filter(outcome -> wanted.test(outcome.status()))
        .mapToLong(Finding::count)
        .sum();
  }

  long total() {
    return passed + known + failed + unchecked + notCompared;
  }

  boolean checkedNothing() {
    return passed + known + failed == 0;
  }

  String describe() {
    return String.format(Locale.ROOT, "%,d passed, %,d failed", passed, failed) + caveats();
  }

  /** What neither passed nor failed, each after a comma. */
  String caveats() {
    return (known == 0 ? "" : ", " + Terminal.count(known, "known failure"))
        + (notCompared == 0 ? "" : ", " + Terminal.count(notCompared, "unsupported call"))
        + (unchecked == 0 ? "" : ", " + Terminal.count(unchecked, "unchecked case"))
        + (uncheckedElements == 0
            ? ""
            : ", " + Terminal.count(uncheckedElements, "unchecked element"));
  }
}
