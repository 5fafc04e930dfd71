package io.isomer;

/** How a convolution or a pooling treats the borders. */
public enum Padding {
  /** Only windows that lie wholly inside the input. */
  VALID,
  /**
   * Pads so that the output has {@code ceil(length / stride)} elements. If the padding is odd, the
   * extra element goes at the end.
   */
  SAME
}
