package io.isomer.conformance.internal.run;

/** How the program of a case is run. */
public enum Mode {
  EAGER,
  /** As one compiled function, whose arguments are the case's tensors: the path of a first call. */
  COMPILED,
  /** The same, with the promise of eager code's bits. */
  EXACT_BITS,
  /** The same, without warm-up. */
  EXACT_BITS_OPTIMIZED,
  /**
   * Compiled without warm-up and without that promise, on batches of copies of its tensors in
   * several sizes.
   */
  SHAPES,
  /** The same, on one batch of so many copies that a compiler will fuse its ops. */
  LARGE;

  /**
   * How many cases to run on one backend. TensorFlow never frees XLA's code, and so stops using XLA
   * on a backend that has compiled a few hundred functions. A case may compile several.
   */
  public int casesPerBackend() {
    return this == LARGE || this == SHAPES ? 25 : Integer.MAX_VALUE;
  }

  /** The same for fuzzed programs, each of which is several cases. */
  public long programsPerBackend() {
    return this == LARGE || this == SHAPES ? 20 : Long.MAX_VALUE;
  }

  public boolean isExact() {
    return this == EXACT_BITS || this == EXACT_BITS_OPTIMIZED;
  }
}
