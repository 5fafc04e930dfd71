package io.isomer.conformance.internal.run;

/** How the program of a case is run. */
public enum Mode {
  EAGER,
  /** As one compiled function, whose arguments are the case's tensors. */
  COMPILED,
  /** The same, with the promise of eager code's bits. */
  EXACT_BITS;

  public static Mode of(boolean compile) {
    return compile ? COMPILED : EAGER;
  }
}
