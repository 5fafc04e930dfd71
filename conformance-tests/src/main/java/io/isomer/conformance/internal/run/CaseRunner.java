package io.isomer.conformance.internal.run;

import io.isomer.Backend;
import io.isomer.conformance.internal.cases.Case;
import io.isomer.conformance.internal.cases.Expectation;
import io.isomer.conformance.internal.cases.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks cases on one backend. Thread-safe. */
public final class CaseRunner {
  private final Backend backend;

  private final Mode mode;

  public CaseRunner(Backend backend) {
    this(backend, Mode.EAGER);
  }

  public CaseRunner(Backend backend, Mode mode) {
    this.backend = backend;
    this.mode = mode;
  }

  /** Runs a case and judges what it gave. Whatever the backend throws becomes a result. */
  public Result check(Case testCase) {
    return judge(testCase, run(testCase));
  }

  public Outcome run(Case testCase) {
    return Interpreter.run(backend, testCase, mode);
  }

  /** Judges what this backend gave for a case. */
  public Result judge(Case testCase, Outcome got) {
    Expectation expectation = Objects.requireNonNull(testCase.expectation(), "expect");
    Outcome expected = expectation.outcome();
    if (!got.ran()) {
      return failure(
          testCase,
          got.kind() == Outcome.Kind.CRASH ? Status.CRASHED : Status.UNSUPPORTED,
          got.toString());
    }
    if (!expected.ran()) {
      return failure(
          testCase,
          Status.FAILED,
          "there is nothing to compare with: it was recorded as " + expected);
    }
    if (!expected.hasFormOf(got)) {
      return failure(testCase, Status.FAILED, "expected " + expected + "\ngot      " + got);
    }
    Difference difference = difference(testCase, got);
    return difference == null
        ? new Result(testCase, Status.PASSED, "")
        : failure(
            testCase, Status.FAILED, difference.describe(expected, got, expectation.tolerance()));
  }

  /** Where an outcome of the expected form breaks the case's demands, or null. */
  public @Nullable Difference difference(Case testCase, Outcome got) {
    Expectation expectation = Objects.requireNonNull(testCase.expectation(), "expect");
    Outcome expected = expectation.outcome();
    if (Difference.find(expected, got, expectation.tolerance(), List.of()) == null) {
      return null;
    }
    List<Difference.Pair> allowances = new ArrayList<>();
    if (expectation.ifFlushed() != null && backend.info().flushesSubnormals()) {
      allowances.addAll(flushedPairs(andAlso(expected, expectation.ifFlushed()), List.of(got)));
    }
    List<Outcome> hadItFlushed =
        expectation.recordedFlushing() ? Flushing.alternatives(backend, testCase, got) : null;
    if (hadItFlushed != null) {
      allowances.addAll(flushedPairs(List.of(expected), andAlso(got, hadItFlushed)));
    }
    return Difference.find(expected, got, expectation.tolerance(), allowances);
  }

  private static List<Outcome> andAlso(Outcome first, List<Outcome> others) {
    return Stream.concat(Stream.of(first), others.stream()).toList();
  }

  private static List<Difference.Pair> flushedPairs(List<Outcome> expected, List<Outcome> got) {
    return expected.stream()
        .map(Flushing::flushed)
        .flatMap(
            wanted ->
                got.stream().map(actual -> new Difference.Pair(wanted, Flushing.flushed(actual))))
        .toList();
  }

  private static Result failure(Case testCase, Status status, String what) {
    return new Result(testCase, status, testCase.call() + "\n" + what);
  }
}
