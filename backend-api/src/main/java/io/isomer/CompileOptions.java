package io.isomer;

/** The options of {@code compile}. Immutable: each {@code with} method returns a copy. */
public final class CompileOptions {
  private static final CompileOptions DEFAULTS = new CompileOptions(false, true, 128);

  private final boolean exact;
  private final boolean warmsUp;
  private final int cacheSize;

  private CompileOptions(boolean exact, boolean warmsUp, int cacheSize) {
    this.exact = exact;
    this.warmsUp = warmsUp;
    this.cacheSize = cacheSize;
  }

  /**
   * Returns the defaults: rounding may differ from eager execution, a shape is optimized fully once
   * it is common, and 128 programs are cached.
   */
  public static CompileOptions defaults() {
    return DEFAULTS;
  }

  /**
   * Returns a copy that asks for results bit-identical to eager execution, at some cost in speed.
   */
  public CompileOptions withExactBits() {
    return new CompileOptions(true, warmsUp, cacheSize);
  }

  /**
   * Returns a copy that optimizes each shape fully at its first call, which may then take seconds.
   * All calls round alike, so training that is resumed gives the bits of training that never
   * stopped.
   */
  public CompileOptions withoutWarmUp() {
    return new CompileOptions(exact, false, cacheSize);
  }

  /**
   * Returns a copy with another cache size. Each combination of input dtypes and shapes needs a
   * program. When the cache is full, one that has had little use lately is evicted.
   *
   * @param programs the number of programs to cache; 128 by default
   * @throws IllegalArgumentException if it is less than 1
   */
  public CompileOptions withCacheSize(int programs) {
    if (programs < 1) {
      throw new IllegalArgumentException("withCacheSize: " + programs + " is less than 1");
    }
    return new CompileOptions(exact, warmsUp, programs);
  }

  /** Returns whether results must be bit-identical to eager execution. */
  public boolean isExact() {
    return exact;
  }

  /** Returns whether a shape is optimized fully only once it is common. */
  public boolean warmsUp() {
    return warmsUp;
  }

  /** Returns the number of programs that are cached. */
  public int cacheSize() {
    return cacheSize;
  }
}
