package io.isomer;

import org.jspecify.annotations.Nullable;

/** The options of {@code unique}. Immutable: each {@code with} method returns a copy. */
public final class UniqueOptions {
  private final boolean index;
  private final boolean inverse;
  private final boolean counts;
  private final @Nullable Integer axis;
  private final @Nullable Long size;
  private final @Nullable Number fillValue;

  private UniqueOptions(
      boolean index,
      boolean inverse,
      boolean counts,
      @Nullable Integer axis,
      @Nullable Long size,
      @Nullable Number fillValue) {
    this.index = index;
    this.inverse = inverse;
    this.counts = counts;
    this.axis = axis;
    this.size = size;
    this.fillValue = fillValue;
  }

  /** Only the values, of the flattened tensor. */
  public static UniqueOptions defaults() {
    return new UniqueOptions(false, false, false, null, null, null);
  }

  /** Sets {@link #index()}. */
  public UniqueOptions withIndex(boolean index) {
    return new UniqueOptions(index, inverse, counts, axis, size, fillValue);
  }

  /** Sets {@link #inverse()}. */
  public UniqueOptions withInverse(boolean inverse) {
    return new UniqueOptions(index, inverse, counts, axis, size, fillValue);
  }

  /** Sets {@link #counts()}. */
  public UniqueOptions withCounts(boolean counts) {
    return new UniqueOptions(index, inverse, counts, axis, size, fillValue);
  }

  /** Sets {@link #axis()}. */
  public UniqueOptions withAxis(@Nullable Integer axis) {
    return new UniqueOptions(index, inverse, counts, axis, size, fillValue);
  }

  /** Sets {@link #size()}. */
  public UniqueOptions withSize(@Nullable Long size) {
    return new UniqueOptions(index, inverse, counts, axis, size, fillValue);
  }

  /** Sets {@link #fillValue()}. */
  public UniqueOptions withFillValue(@Nullable Number fillValue) {
    return new UniqueOptions(index, inverse, counts, axis, size, fillValue);
  }

  /** Whether to return the first place of each value. */
  public boolean index() {
    return index;
  }

  /** Whether to return, for each element, its place among the values. */
  public boolean inverse() {
    return inverse;
  }

  /** Whether to return how often each value occurs. */
  public boolean counts() {
    return counts;
  }

  /** The axis whose slices are compared, or null for single elements. */
  public @Nullable Integer axis() {
    return axis;
  }

  /** The number of values to cut or pad to, which lets it be compiled; null for all. */
  public @Nullable Long size() {
    return size;
  }

  /** What pads the values, or null for the least of them. */
  public @Nullable Number fillValue() {
    return fillValue;
  }
}
