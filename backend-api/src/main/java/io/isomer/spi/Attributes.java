package io.isomer.spi;

import io.isomer.Padding;
import java.util.List;

/** The arguments of an {@link Operation} that are not tensors. Axes are never negative. */
public interface Attributes {
  /** For the operations that have none. */
  record None() implements Attributes {}

  /** One axis of the first input. */
  record Axis(int axis) implements Attributes {}

  /** Distinct axes of the first input: ascending for a reduction, a permutation for a transpose. */
  record Axes(List<Integer> axes) implements Attributes {
    /** Copies the list. */
    public Axes {
      axes = List.copyOf(axes);
    }
  }

  /** How elements combine: by {@code SUM}, {@code PROD}, {@code MAX} or {@code MIN}. */
  record Reduction(OpCode code) implements Attributes {}

  /** One element, as the low bytes of {@code bits}. The imaginary part of a complex one is zero. */
  record Element(long bits) implements Attributes {}

  /** The int64 values {@code start + i * step}, modulo 2<sup>64</sup>. */
  record IntegerRange(long start, long step) implements Attributes {}

  /** The float64 values {@code start + i * step}, with the product and the sum each rounded. */
  record FloatRange(double start, double step) implements Attributes {}

  /**
   * On each axis, index i of the result is input index {@code start + i * step}. A step may be
   * negative.
   */
  record Strided(List<Long> starts, List<Long> steps) implements Attributes {
    /** Copies the lists. */
    public Strided {
      starts = List.copyOf(starts);
      steps = List.copyOf(steps);
    }
  }

  /** On each axis, the number of padding elements before the input. */
  record Offsets(List<Long> before) implements Attributes {
    /** Copies the list. */
    public Offsets {
      before = List.copyOf(before);
    }
  }

  /**
   * A sliding window, with one entry for each spatial axis. Tap t of output index i reads input
   * index {@code i * stride + t * dilation - padBefore}, which may lie outside the input.
   */
  record Window(
      List<Long> sizes,
      List<Long> strides,
      List<Long> dilations,
      List<Long> padBefore,
      Padding padding)
      implements Attributes {
    /** Copies the lists. */
    public Window {
      sizes = List.copyOf(sizes);
      strides = List.copyOf(strides);
      dilations = List.copyOf(dilations);
      padBefore = List.copyOf(padBefore);
    }
  }

  /** Which factors of a product are read with their last two axes exchanged. */
  record Transposed(boolean left, boolean right) implements Attributes {}

  /** Which triangle of a matrix is read, with its diagonal. */
  record Triangle(boolean lower) implements Attributes {}

  /** Asks {@link OpCode#SVD} for the singular values alone. */
  record ValuesOnly() implements Attributes {}

  /**
   * How to normalize.
   *
   * @param axes the ascending axes that each statistic covers
   * @param epsilon what is added to the variance or the mean square
   * @param hasScale whether the second input is a scale; any other input is an offset
   */
  record Normalization(List<Integer> axes, double epsilon, boolean hasScale) implements Attributes {
    /** Copies the list. */
    public Normalization {
      axes = List.copyOf(axes);
    }
  }

  /**
   * How to attend.
   *
   * @param scale the factor of the scores
   * @param causal whether query i sees only the keys up to i
   * @param softCap the scores become {@code softCap * tanh(scores / softCap)}, unless it is
   *     infinite
   */
  record Attention(double scale, boolean causal, double softCap) implements Attributes {}
}
