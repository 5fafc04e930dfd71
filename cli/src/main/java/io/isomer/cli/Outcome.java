package io.isomer.cli;

import io.isomer.conformance.internal.cases.Case;
import io.isomer.conformance.internal.data.Text;
import io.isomer.conformance.internal.run.Result;
import java.util.Locale;
import java.util.Map;

/**
 * How one case, tensor or group of fuzzed steps came out.
 *
 * @param row the operation or, in a diff, the tensor
 * @param origin its file and line; may be empty
 * @param message several lines; may be empty
 * @param count how many comparisons it stands for
 * @param facts more for the JSON report
 */
record Outcome(
    String id,
    String row,
    String dtype,
    String origin,
    Status status,
    String message,
    long count,
    Map<String, Object> facts) {
  enum Status {
    PASSED,
    KNOWN_FAILURE,
    FAILED,
    UNSUPPORTED,
    CRASHED,
    UNEXPECTED_PASS,
    STALE_ENTRY;

    boolean failsRun() {
      return this != PASSED && this != KNOWN_FAILURE;
    }

    /** Its name in the JSON and JUnit reports. */
    String key() {
      return name().toLowerCase(Locale.ROOT);
    }

    String words() {
      return key().replace('_', ' ');
    }
  }

  static Outcome of(Result result, Status status, String message, Map<String, Object> facts) {
    Case testCase = result.testCase();
    return new Outcome(
        testCase.id(),
        testCase.op(),
        testCase.dtype(),
        testCase.origin(),
        status,
        message,
        1,
        facts);
  }

  static Status statusOf(Result result) {
    return switch (result.status()) {
      case PASSED -> Status.PASSED;
      case FAILED -> Status.FAILED;
      case UNSUPPORTED -> Status.UNSUPPORTED;
      case CRASHED -> Status.CRASHED;
    };
  }

  /** A heading, then the message, indented. */
  String describe(String backend) {
    String heading =
        status.words().toUpperCase(Locale.ROOT)
            + " on "
            + backend
            + ": "
            + id
            + (origin.isEmpty() ? "" : " (" + origin + ")");
    return Text.printable(heading) + "\n" + Terminal.printableLines(message).indent(2);
  }
}
