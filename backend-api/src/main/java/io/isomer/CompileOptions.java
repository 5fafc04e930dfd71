package io.isomer;

/** How to compile a function. Immutable: each {@code with} method returns a copy. */
public final class CompileOptions {
  private static final CompileOptions DEFAULTS = new CompileOptions(false, 16);

  private final boolean exact;
  private final int cacheSize;

  private CompileOptions(boolean exact, int cacheSize) {
    this.exact = exact;
    this.cacheSize = cacheSize;
  }

  /** Rounding may differ from eager code's, and 16 programs are kept. */
  public static CompileOptions defaults() {
    return DEFAULTS;
  }

  /** Asks for the very bits that eager code gives, at some cost in speed. */
  public CompileOptions withExactBits() {
    return new CompileOptions(true, cacheSize);
  }

  /** Sets how many sets of input types keep their programs. Past that, one warning is logged. */
  public CompileOptions withCacheSize(int programs) {
    if (programs < 1) {
      throw new IllegalArgumentException("withCacheSize: " + programs + " is less than 1");
    }
    return new CompileOptions(exact, programs);
  }

  /** Whether it asks for the bits of eager code. */
  public boolean isExact() {
    return exact;
  }

  /** The number of programs that are kept. */
  public int cacheSize() {
    return cacheSize;
  }
}
