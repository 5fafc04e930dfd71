package io.isomer;

/** Where {@code searchsorted} puts a value among its equals. */
public enum SearchSide {
  /** Before them. */
  LEFT,
  /** After them. */
  RIGHT
}
