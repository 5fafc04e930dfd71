package io.isomer.internal.ops;

import static io.isomer.internal.types.Checks.invalid;

import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.TensorType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongFunction;
import java.util.stream.LongStream;

/** Splits a tensor along an axis. */
@Ops(Family.MANIPULATION)
public final class Splitting {
  private static final int MOST_SECTIONS = 1 << 20;

  private Splitting() {}

  /**
   * Splits a tensor into equal parts along an axis.
   *
   * <p>As in NumPy, sections is the number of parts, where PyTorch takes their size. {@code
   * arraySplit} allows unequal parts.
   *
   * @param x a tensor of any dtype and of rank 1 or more
   * @param sections the number of parts, from 1 to 2<sup>20</sup>
   * @param axis the axis to split, where a negative one counts from the end; 0 by default
   * @return the parts in order, each with x's dtype and rank
   * @throws IllegalArgumentException if the axis or sections is out of range, or sections does not
   *     divide the axis's length
   */
  @Op
  public static List<Value> split(
      Value x, @Keras("indices_or_sections") int sections, @Default("0") int axis) {
    return cut(
        x,
        axis,
        length -> {
          requireSections(sections);
          if (length % sections != 0) {
            throw invalid(
                "an axis of " + length + " does not divide into " + sections + " equal sections");
          }
          return LongStream.range(1, sections).map(i -> i * (length / sections)).toArray();
        });
  }

  /**
   * Splits a tensor along an axis, before each of the given indices.
   *
   * <pre>{@code
   * k.split(k.arange(5), new long[] {2, 3}); // [0, 1], [2], [3, 4]
   * }</pre>
   *
   * @param x a tensor of any dtype and of rank 1 or more
   * @param indices where to cut, read as the ends of Python slices: a negative index counts from
   *     the end, and one past the end gives an empty part
   * @param axis the axis to split, where a negative one counts from the end; 0 by default
   * @return the {@code indices.length + 1} parts in order, each with x's dtype and rank
   * @throws IllegalArgumentException if the axis is out of range, or there would be more than
   *     2<sup>20</sup> parts
   */
  @Op
  public static List<Value> split(
      Value x, @Keras("indices_or_sections") long[] indices, @Default("0") int axis) {
    return cut(
        x,
        axis,
        length -> {
          if (indices.length >= MOST_SECTIONS) {
            throw invalid(
                indices.length + " indices make more than " + MOST_SECTIONS + " sections");
          }
          return Arrays.stream(indices)
              .map(i -> i < 0 ? Math.max(0, i + length) : Math.min(i, length))
              .toArray();
        });
  }

  /**
   * Splits a tensor into nearly equal parts along an axis.
   *
   * <p>If sections does not divide the axis's length, the first parts are longer by one.
   *
   * <pre>{@code
   * k.arraySplit(k.arange(5), 3); // [0, 1], [2, 3], [4]
   * }</pre>
   *
   * @param x a tensor of any dtype and of rank 1 or more
   * @param sections the number of parts, from 1 to 2<sup>20</sup>
   * @param axis the axis to split, where a negative one counts from the end; 0 by default
   * @return the parts in order, each with x's dtype and rank
   * @throws IllegalArgumentException if the axis or sections is out of range
   */
  @Op
  public static List<Value> arraySplit(Value x, int sections, @Default("0") int axis) {
    long length = x.dim(Shapes.axis(axis, x.rank()));
    requireSections(sections);
    return split(
        x,
        LongStream.range(1, sections)
            .map(i -> i * (length / sections) + Math.min(i, length % sections))
            .toArray(),
        axis);
  }

  /**
   * Splits a tensor into equal parts along axis 1, or along axis 0 if it is a vector.
   *
   * @param x a tensor of any dtype and of rank 1 or more
   * @param sections the number of parts, from 1 to 2<sup>20</sup>
   * @return the parts in order, each with x's dtype and rank
   * @throws IllegalArgumentException if x is a scalar, or sections is out of range or does not
   *     divide the axis's length
   */
  @Op
  public static List<Value> hsplit(Value x, @Keras("indices_or_sections") int sections) {
    return split(x, sections, splitAxis(x, 1));
  }

  /**
   * Splits a tensor before the given indices of axis 1, or of axis 0 if it is a vector.
   *
   * @param x a tensor of any dtype and of rank 1 or more
   * @param indices where to cut, read as the ends of Python slices: a negative index counts from
   *     the end, and one past the end gives an empty part
   * @return the {@code indices.length + 1} parts in order, each with x's dtype and rank
   * @throws IllegalArgumentException if x is a scalar, or there would be more than 2<sup>20</sup>
   *     parts
   */
  @Op
  public static List<Value> hsplit(Value x, @Keras("indices_or_sections") long[] indices) {
    return split(x, indices, splitAxis(x, 1));
  }

  /**
   * Splits a tensor into equal parts along axis 0.
   *
   * @param x a tensor of any dtype and of rank 2 or more
   * @param sections the number of parts, from 1 to 2<sup>20</sup>
   * @return the parts in order, each with x's dtype and rank
   * @throws IllegalArgumentException if x's rank is below 2, or sections is out of range or does
   *     not divide the axis's length
   */
  @Op
  public static List<Value> vsplit(Value x, @Keras("indices_or_sections") int sections) {
    return split(x, sections, splitAxis(x, 0));
  }

  /**
   * Splits a tensor before the given indices of axis 0.
   *
   * @param x a tensor of any dtype and of rank 2 or more
   * @param indices where to cut, read as the ends of Python slices: a negative index counts from
   *     the end, and one past the end gives an empty part
   * @return the {@code indices.length + 1} parts in order, each with x's dtype and rank
   * @throws IllegalArgumentException if x's rank is below 2, or there would be more than
   *     2<sup>20</sup> parts
   */
  @Op
  public static List<Value> vsplit(Value x, @Keras("indices_or_sections") long[] indices) {
    return split(x, indices, splitAxis(x, 0));
  }

  /**
   * Splits a tensor into equal parts along axis 2.
   *
   * @param x a tensor of any dtype and of rank 3 or more
   * @param sections the number of parts, from 1 to 2<sup>20</sup>
   * @return the parts in order, each with x's dtype and rank
   * @throws IllegalArgumentException if x's rank is below 3, or sections is out of range or does
   *     not divide the axis's length
   */
  @Op
  public static List<Value> dsplit(Value x, @Keras("indices_or_sections") int sections) {
    return split(x, sections, splitAxis(x, 2));
  }

  /**
   * Splits a tensor before the given indices of axis 2.
   *
   * @param x a tensor of any dtype and of rank 3 or more
   * @param indices where to cut, read as the ends of Python slices: a negative index counts from
   *     the end, and one past the end gives an empty part
   * @return the {@code indices.length + 1} parts in order, each with x's dtype and rank
   * @throws IllegalArgumentException if x's rank is below 3, or there would be more than
   *     2<sup>20</sup> parts
   */
  @Op
  public static List<Value> dsplit(Value x, @Keras("indices_or_sections") long[] indices) {
    return split(x, indices, splitAxis(x, 2));
  }

  /**
   * Splits a tensor into its slices along an axis, as PyTorch's {@code unbind} does.
   *
   * @param x a tensor of any dtype and of rank 1 or more
   * @param axis the axis to remove, where a negative one counts from the end; 0 by default
   * @return one tensor for each index of the axis, in order, with x's dtype and its shape without
   *     that axis
   * @throws IllegalArgumentException if the axis is out of range or longer than 2<sup>20</sup>
   */
  @Op
  public static List<Value> unstack(Value x, @Default("0") int axis) {
    int at = Shapes.axis(axis, x.rank());
    long[] dims = Shapes.splice(x.dims(), at, 1);
    return x.dim(at) == 0
        ? List.of()
        : split(x, (int) Math.min(x.dim(at), Integer.MAX_VALUE), at).stream()
            .map(part -> part.reshape(dims))
            .toList();
  }

  /** The axis of hsplit, vsplit or dsplit, which are 1, 0 and 2. */
  private static int splitAxis(Value x, int axis) {
    Formulas.requireRank(x, axis == 1 ? 1 : Math.max(2, axis + 1), TensorType.MAX_RANK, "x");
    return Math.min(axis, x.rank() - 1);
  }

  private static List<Value> cut(Value value, int axis, LongFunction<long[]> cutsOf) {
    int at = Shapes.axis(axis, value.rank());
    long[] cuts = cutsOf.apply(value.dim(at));
    List<Value> parts = new ArrayList<>();
    for (int i = 0; i <= cuts.length; i++) {
      long start = i == 0 ? 0 : cuts[i - 1];
      long end = i == cuts.length ? value.dim(at) : cuts[i];
      parts.add(value.slice(at, start, Math.max(0, end - start), 1));
    }
    return parts;
  }

  private static void requireSections(int sections) {
    if (sections < 1 || sections > MOST_SECTIONS) {
      throw invalid(
          "the number of sections is " + sections + ", but must be from 1 to " + MOST_SECTIONS);
    }
  }
}
