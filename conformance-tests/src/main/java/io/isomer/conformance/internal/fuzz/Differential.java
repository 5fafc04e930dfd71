package io.isomer.conformance.internal.fuzz;

import io.isomer.Backend;
import io.isomer.conformance.internal.cases.Call;
import io.isomer.conformance.internal.cases.Case;
import io.isomer.conformance.internal.cases.CaseWriter;
import io.isomer.conformance.internal.cases.Expectation;
import io.isomer.conformance.internal.cases.Outcome;
import io.isomer.conformance.internal.data.Tolerance;
import io.isomer.conformance.internal.run.CaseRunner;
import io.isomer.conformance.internal.run.Difference;
import io.isomer.conformance.internal.run.Mode;
import io.isomer.conformance.internal.run.Recorder;
import io.isomer.conformance.internal.run.Result;
import io.isomer.conformance.internal.run.Status;

/**
 * Two backends, one of which is judged by the other.
 *
 * @param oracle the one whose results are taken as right
 * @param suspect the one that is judged
 * @param gradients whether a call stands for its gradients
 * @param mode how the suspect runs it
 */
record Differential(Backend oracle, Backend suspect, boolean gradients, Mode mode) {
  /** The case that a call stands for. One that has no gradients stands for itself. */
  Case caseOf(String id, Call call) {
    Case ofGradients = gradients ? GradientCases.of(id, call, oracle) : null;
    return ofGradients != null ? ofGradients : CaseWriter.of(id, call);
  }

  /** Runs a call afresh on both. */
  Result run(String id, Call call) {
    Case testCase = caseOf(id, call);
    return judge(
        testCase,
        new CaseRunner(oracle).run(testCase),
        new CaseRunner(suspect, mode).run(testCase));
  }

  /**
   * Judges the suspect's outcome. A failure holds a case that fails in the same way under check.
   */
  Result judge(Case testCase, Outcome expected, Outcome got) {
    Expectation stated =
        mode.isExact()
            ? new Expectation(expected, Tolerance.EXACT, null, false)
            : new Recorder(oracle).expect(testCase, expected, suspect.info().flushesSubnormals());
    CaseRunner runner = new CaseRunner(suspect);
    Case judged =
        new Case(
            testCase.id(),
            testCase.origin(),
            testCase.rules(),
            testCase.program(),
            stated,
            testCase.json());
    Result result = runner.judge(judged, got);
    if (result.passed() && !expected.equals(got) && !got.returned()) {
      return new Result(
          CaseWriter.recorded(testCase, stated),
          Status.FAILED,
          testCase.call() + "\nexpected " + expected + "\ngot      " + got);
    }
    if (result.passed()) {
      return result;
    }
    Difference difference = stated.outcome().hasFormOf(got) ? runner.difference(judged, got) : null;
    Tolerance written =
        difference == null ? Recorder.uniform(stated) : at(stated.tolerance(), difference.index());
    return runner.judge(
        CaseWriter.recorded(
            testCase,
            new Expectation(
                stated.outcome(), written, stated.ifFlushed(), stated.recordedFlushing())),
        got);
  }

  /** The tolerance of one element for all, leaving open those that need more. */
  private static Tolerance at(Tolerance stated, int index) {
    if (!stated.isNumeric()) {
      return stated;
    }
    double width = stated.extra().applyAsDouble(index);
    return Tolerance.within(stated.rtol(), stated.atol() + width)
        .plus(i -> stated.extra().applyAsDouble(i) > width ? Tolerance.OPEN : 0);
  }
}
