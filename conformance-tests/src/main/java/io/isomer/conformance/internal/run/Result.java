package io.isomer.conformance.internal.run;

import io.isomer.conformance.internal.cases.Case;

/**
 * How one case ended on one backend.
 *
 * @param testCase the case
 * @param status how it ended
 * @param message unless it passed, the call and what went wrong, in lines that are safe to print
 */
public record Result(Case testCase, Status status, String message) {
  public boolean passed() {
    return status == Status.PASSED;
  }
}
