package io.isomer.conformance.internal.run;

/** How a case ended. Only the first is a pass. */
public enum Status {
  PASSED,
  FAILED,
  UNSUPPORTED,
  CRASHED
}
