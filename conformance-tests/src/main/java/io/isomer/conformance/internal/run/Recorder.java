package io.isomer.conformance.internal.run;

import io.isomer.Backend;
import io.isomer.conformance.internal.cases.Case;
import io.isomer.conformance.internal.cases.CaseFileException;
import io.isomer.conformance.internal.cases.CaseWriter;
import io.isomer.conformance.internal.cases.Expectation;
import io.isomer.conformance.internal.cases.Outcome;
import io.isomer.conformance.internal.cases.TextLines;
import io.isomer.conformance.internal.data.FloatFormat;
import io.isomer.conformance.internal.data.HostTensor;
import io.isomer.conformance.internal.data.Tolerance;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns what one backend returns into cases that any other backend must pass. Thread-safe. */
public final class Recorder {
  private final Backend backend;

  private final Mode mode;

  public Recorder(Backend backend) {
    this(backend, Mode.EAGER);
  }

  public Recorder(Backend backend, Mode mode) {
    this.backend = backend;
    this.mode = mode;
  }

  /**
   * A recorded case.
   *
   * @param line its JSON, in ASCII
   * @param ran false if it was unsupported or crashed
   */
  public record Recording(String line, boolean ran) {}

  public Recording record(Case testCase) {
    Outcome outcome = Interpreter.run(backend, testCase, mode);
    requireFits(
        testCase,
        2
            * outcome.tensors().stream()
                .mapToLong(tensor -> tensor.dtype().itemSize() * (long) tensor.size())
                .sum());
    Map<String, @Nullable Object> json = testCase.json();
    Expectation expectation;
    if (json.get("compare") == null) {
      Expectation stated = expect(testCase, outcome, true);
      expectation =
          new Expectation(
              stated.outcome(), uniform(stated), stated.ifFlushed(), stated.recordedFlushing());
    } else if (json.containsKey("if_flushed") || json.containsKey("recorded_flushing")) {
      expectation = withFlushing(testCase, outcome, Tolerance.EXACT);
    } else {
      expectation = new Expectation(outcome, Tolerance.EXACT, null, false);
    }
    String line = CaseWriter.recorded(testCase, expectation).toLine();
    requireFits(testCase, line.length());
    return new Recording(line, expectation.outcome().ran());
  }

  private static void requireFits(Case testCase, long characters) {
    if (characters >= TextLines.MAX_LENGTH) {
      throw new CaseFileException(
          testCase.origin(),
          "its recording would pass the limit of 256 MiB for a line; record a slice or a reduction of the result");
    }
  }

  /** What the specification demands of another backend, given what this one returned for a case. */
  public Expectation expect(Case testCase, Outcome outcome, boolean otherMayFlush) {
    if (testCase.program().grad() != null) {
      return new Expectation(
          outcome,
          outcome.returned() ? GradientBound.of(backend, testCase, outcome) : Tolerance.EXACT,
          null,
          false);
    }
    boolean flushing = otherMayFlush || backend.info().flushesSubnormals();
    try {
      Tolerance tolerance =
          outcome.returned()
              ? StatedBound.of(backend, testCase, outcome, flushing)
              : Tolerance.EXACT;
      return flushing
          ? withFlushing(testCase, outcome, tolerance)
          : new Expectation(outcome, tolerance, null, false);
    } catch (UnsupportedOperationException e) {
      return new Expectation(Outcome.thrown(e, false), Tolerance.EXACT, null, false);
    }
  }

  private Expectation withFlushing(Case testCase, Outcome outcome, Tolerance tolerance) {
    if (!outcome.returned()
        || testCase.program().grad() != null
        || tolerance.mode() == Tolerance.Mode.BITS) {
      return new Expectation(outcome, tolerance, null, false);
    }
    return new Expectation(
        outcome,
        tolerance,
        Flushing.alternatives(backend, testCase, outcome),
        backend.info().flushesSubnormals());
  }

  /** One rtol and one atol, as a case file has room for, that cover the width of every element. */
  public static Tolerance uniform(Expectation expectation) {
    Tolerance stated = expectation.tolerance();
    if (!stated.isNumeric()) {
      return stated;
    }
    HostTensor first =
        expectation.outcome().tensors().stream()
            .filter(result -> FloatFormat.covers(result.dtype()))
            .findFirst()
            .orElseThrow();
    double largest = FloatFormat.of(first.dtype()).largest();
    IntPredicate open =
        i ->
            stated.extra().applyAsDouble(i) == Tolerance.OPEN
                || (stated.rtol() > 0
                    && first.modulus(i) <= largest
                    && first.modulus(i) + stated.allowance(i, first.modulus(i)) > largest);
    int[] bounded =
        IntStream.range(0, first.size())
            .filter(i -> !open.test(i) && Double.isFinite(first.modulus(i)))
            .toArray();
    // Widths that scale with the values go into rtol, so that large elements do not excuse small
    // ones.
    DoubleSummaryStatistics ratios =
        Arrays.stream(bounded)
            .mapToDouble(i -> stated.extra().applyAsDouble(i) / first.modulus(i))
            .filter(ratio -> ratio < 0.25)
            .summaryStatistics();
    double rtol = ratios.getCount() == 0 ? 0 : Math.min(ratios.getMax(), 4 * ratios.getMin());
    double atol =
        Arrays.stream(bounded)
            .mapToDouble(i -> stated.extra().applyAsDouble(i) - rtol * first.modulus(i))
            .reduce(0, Math::max);
    return Tolerance.within(stated.rtol() + rtol, stated.atol() + atol)
        .plus(i -> i < first.size() && open.test(i) ? Tolerance.OPEN : 0);
  }
}
