package io.isomer;

import org.jspecify.annotations.Nullable;

/**
 * The options of {@code unique}. Start from {@link #defaults()}, since later versions may add
 * components.
 *
 * <pre>{@code
 * UniqueOptions.defaults().withCounts(true)
 * }</pre>
 *
 * @param index whether to also return the index of the first occurrence of each value; false by
 *     default
 * @param inverse whether to also return the index of each element among the unique values; false by
 *     default
 * @param counts whether to also return how often each value occurs; false by default
 * @param axis the axis whose slices are compared. Null, the default, flattens the tensor
 * @param size a fixed number of values to truncate or pad to, which a compiled function needs.
 *     Null, the default, returns all
 * @param fillValue the value of that padding. Null, the default, means the smallest value
 */
public record UniqueOptions(
    boolean index,
    boolean inverse,
    boolean counts,
    @Nullable Integer axis,
    @Nullable Long size,
    @Nullable Number fillValue) {

  /** Returns the default options. */
  public static UniqueOptions defaults() {
    return new UniqueOptions(false, false, false, null, null, null);
  }

  /** Returns a copy with another {@link #index()}. */
  public UniqueOptions withIndex(boolean index) {
    return new UniqueOptions(index, inverse, counts, axis, size, fillValue);
  }

  /** Returns a copy with another {@link #inverse()}. */
  public UniqueOptions withInverse(boolean inverse) {
    return new UniqueOptions(index, inverse, counts, axis, size, fillValue);
  }

  /** Returns a copy with another {@link #counts()}. */
  public UniqueOptions withCounts(boolean counts) {
    return new UniqueOptions(index, inverse, counts, axis, size, fillValue);
  }

  /** Returns a copy with another {@link #axis()}. */
  public UniqueOptions withAxis(@Nullable Integer axis) {
    return new UniqueOptions(index, inverse, counts, axis, size, fillValue);
  }

  /** Returns a copy with another {@link #size()}. */
  public UniqueOptions withSize(@Nullable Long size) {
    return new UniqueOptions(index, inverse, counts, axis, size, fillValue);
  }

  /** Returns a copy with another {@link #fillValue()}. */
  public UniqueOptions withFillValue(@Nullable Number fillValue) {
    return new UniqueOptions(index, inverse, counts, axis, size, fillValue);
  }
}
