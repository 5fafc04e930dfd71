package io.isomer.conformance.internal.run;

/** How the program of a case is run. */
public enum Mode {
  EAGER,
  /** As one compiled function, whose arguments are the case's tensors. */
  COMPILED,
  /** The same, with the promise of eager code's bits. */
  EXACT_BITS,
  /** Compiled, on a batch of so many copies of its tensors that a compiler will fuse its ops. */
  LARGE;

  public static Mode of(boolean compile, boolean large) {
    return large ? LARGE : compile ? COMPILED : EAGER;
  }
}
