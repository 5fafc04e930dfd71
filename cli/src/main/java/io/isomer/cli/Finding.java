package io.isomer.cli;

import io.isomer.conformance.internal.cases.Case;
import io.isomer.conformance.internal.cases.Expectation;
import io.isomer.conformance.internal.data.Text;
import io.isomer.conformance.internal.run.Result;
import java.util.Locale;
import java.util.Map;

/**
 * How one case, tensor or group of fuzzed calls came out.
 *
 * @param row the operation or, in a diff, the tensor
 * @param origin its file and line; may be empty
 * @param message several lines; may be empty
 * @param count how many comparisons it stands for
 * @param unchecked the elements that its tolerance does not hold to their own size
 * @param seconds how long it took, or 0 if it was not timed by itself
 * @param facts more for the JSON report
 */
record Finding(
    String id,
    String row,
    String dtype,
    String origin,
    Status status,
    String message,
    long count,
    long unchecked,
    double seconds,
    Map<String, Object> facts) {
  Finding(
      String id,
      String row,
      String dtype,
      Status status,
      String message,
      Map<String, Object> facts) {
    this(id, row, dtype, "", status, message, 1, 0, 0, facts);
  }

  Finding took(long nanoseconds) {
    return new Finding(
        id,
        row,
        dtype,
        origin,
        status,
        message,
        count,
        unchecked,
        (double) nanoseconds / 1e9,
        facts);
  }

  enum Status {
    PASSED,
    /** Nothing is wrong, but no element was held to its own size. */
    UNCHECKED,
    /** The backend declined a fuzzed call, so that there was nothing to compare. */
    NOT_COMPARED,
    KNOWN_FAILURE,
    FAILED,
    UNSUPPORTED,
    CRASHED,
    UNEXPECTED_PASS,
    STALE_ENTRY;

    boolean failsRun() {
      return compareTo(FAILED) >= 0;
    }

    /** Its name in the JSON and JUnit reports. */
    String key() {
      return name().toLowerCase(Locale.ROOT);
    }

    String words() {
      return key().replace('_', ' ');
    }
  }

  static Finding of(Result result, Status status, String message, Map<String, Object> facts) {
    Case testCase = result.testCase();
    Expectation expected = testCase.expectation();
    long unchecked = expected == null || status != Status.PASSED ? 0 : expected.unchecked();
    boolean idle = expected != null && unchecked > 0 && unchecked == expected.elements();
    return new Finding(
        testCase.id(),
        testCase.op(),
        testCase.dtype(),
        testCase.origin(),
        idle ? Status.UNCHECKED : status,
        unchecked == 0
            ? message
            : Terminal.count(unchecked, "element")
                + " unchecked: any value will do, or the tolerance is past the value's own size",
        1,
        unchecked,
        0,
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
