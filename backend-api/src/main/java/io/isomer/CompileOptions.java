package io.isomer;

/** The options of {@code compile}. Immutable: each {@code with} method returns a copy. */
public final class CompileOptions {
  private static final CompileOptions DEFAULTS = new CompileOptions(false, 16);

  private final boolean exact;
  private final int cacheSize;

  private CompileOptions(boolean exact, int cacheSize) {
    this.exact = exact;
    this.cacheSize = cacheSize;
  }

  /** Returns the defaults: rounding may differ from eager execution, and 16 programs are cached. */
  public static CompileOptions defaults() {
    return DEFAULTS;
  }

  /**
   * Returns a copy that asks for results bit-identical to eager execution, at some cost in speed.
   */
  public CompileOptions withExactBits() {
    return new CompileOptions(true, cacheSize);
  }

  /**
   * Returns a copy with another cache size. Each combination of input dtypes and shapes needs a
   * program. When the cache is full, the least recently used one is evicted, and a warning is
   * logged once.
   *
   * @param programs the number of programs to cache; 16 by default
   * @throws IllegalArgumentException if it is less than 1
   */
  public CompileOptions withCacheSize(int programs) {
    if (programs < 1) {
      throw new IllegalArgumentException("withCacheSize: " + programs + " is less than 1");
    }
    return new CompileOptions(exact, programs);
  }

  /** Returns whether results must be bit-identical to eager execution. */
  public boolean isExact() {
    return exact;
  }

  /** Returns the number of programs that are cached. */
  public int cacheSize() {
    return cacheSize;
  }
}
