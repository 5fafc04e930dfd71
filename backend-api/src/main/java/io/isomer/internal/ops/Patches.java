package io.isomer.internal.ops;

import static io.isomer.internal.types.Checks.invalid;

import io.isomer.DType;
import io.isomer.DataFormat;
import io.isomer.Padding;
import io.isomer.internal.prims.Segments;
import io.isomer.internal.runtime.Constants;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Checks;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.OpCode;
import io.isomer.spi.TensorType;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Copies windows out of images, or adds them back. */
@Ops(Family.NETWORK)
public final class Patches {
  private final long[] lengths;
  private final long[] sizes;
  private final long[] strides;
  private final long[] dilations;
  private final long[] before;
  private final long[] padded;
  private final long[] counts;

  /** A null padding is that of {@link Padding#SAME}. */
  private Patches(
      long[] lengths, int[] size, int[] stride, int[] dilation, int @Nullable [] padding) {
    int axes = lengths.length;
    this.lengths = lengths;
    this.sizes = Windows.perAxis(size, axes, 1, "the size");
    this.strides = Windows.perAxis(stride, axes, 1, "the stride");
    this.dilations = Windows.perAxis(dilation, axes, 1, "the dilation");
    this.before = padding == null ? new long[axes] : Windows.perAxis(padding, axes, 0, "padding");
    this.padded = new long[axes];
    this.counts = new long[axes];
    for (int axis = 0; axis < axes; axis++) {
      long reach = (sizes[axis] - 1) * dilations[axis] + 1;
      long added =
          padding != null
              ? 2 * before[axis]
              : Math.max(0, reach - 1 - Math.floorMod(lengths[axis] - 1, strides[axis]));
      before[axis] = added / 2;
      padded[axis] = Shapes.sum(lengths[axis], added);
      counts[axis] = Math.max(0, Math.floorDiv(padded[axis] - reach, strides[axis]) + 1);
    }
  }

  /** The positions along one axis, with a row for each window. */
  static Value windows(OpContext context, long count, long stride, long size, long dilation) {
    return Constants.iota(context, 0, count)
        .times(stride)
        .withAxis(1)
        .plus(Constants.iota(context, 0, size).times(dilation));
  }

  private static long product(long[] dims) {
    return TensorType.of(DType.BOOL, dims).size();
  }

  /** The same in the flat, padded image. */
  private Value positions(OpContext context) {
    Value flat = Constants.zeros(context, TensorType.of(DType.INT64, 1, 1));
    for (int axis = 0; axis < lengths.length; axis++) {
      Value own = windows(context, counts[axis], strides[axis], sizes[axis], dilations[axis]);
      flat =
          flat.times(padded[axis])
              .reshape(flat.dim(0), 1, flat.dim(1), 1)
              .plus(own.withAxis(1))
              .reshape(flat.dim(0) * counts[axis], flat.dim(1) * sizes[axis]);
    }
    return flat;
  }

  /** Replaces the spatial axes, from {@code first} on, by one of windows and one of taps. */
  private Value cut(Value x, int first) {
    long[] offsets = Shapes.splice(new long[x.rank()], first, lengths.length, before);
    Value whole =
        x.pad(
            offsets,
            Shapes.splice(x.dims(), first, lengths.length, padded),
            Constants.zeros(x.context(), TensorType.of(x.dtype())));
    return whole
        .reshape(Shapes.splice(x.dims(), first, lengths.length, product(padded)))
        .take(positions(x.context()), first);
  }

  /**
   * Extracts the sliding windows of channels-first images as columns, as PyTorch's {@code
   * nn.functional.unfold} (im2col) does.
   *
   * <pre>{@code
   * k.unfold(k.ones(8, 3, 5, 5), new int[] {2}); // shape [8, 12, 16]
   * }</pre>
   *
   * @param x images of any dtype and of shape {@code [batch, channels, height, width]}
   * @param kernelSize the window's {@code {height, width}}, or one number for both
   * @param dilation the distance between a window's elements, as one number or two; 1 by default
   * @param padding the zeros on each side of the image, as one number or two; 0 by default
   * @param stride the distance between windows, as one number or two; 1 by default
   * @return a tensor of x's dtype and shape {@code [batch, channels * kernelHeight * kernelWidth,
   *     windows]}, with the windows in row-major order
   * @throws IllegalArgumentException if x's rank is not 4, an option is not one or two numbers, the
   *     padding is negative, or another option is below 1
   */
  @Op
  public static Value unfold(
      Value x,
      int[] kernelSize,
      @Default("{1}") int[] dilation,
      @Default("{0}") int[] padding,
      @Default("{1}") int[] stride) {
    Formulas.requireRank(x, 4, 4, "x");
    Value taken =
        new Patches(new long[] {x.dim(2), x.dim(3)}, kernelSize, stride, dilation, padding)
            .cut(x, 2);
    return taken.transposed().reshape(x.dim(0), x.dim(1) * taken.dim(3), taken.dim(2));
  }

  /**
   * Adds columns of sliding windows back into channels-first images, as PyTorch's {@code
   * nn.functional.fold} (col2im) does.
   *
   * <p>It is the transpose of {@code unfold}, not its inverse: overlapping windows are summed.
   *
   * @param x a numeric tensor of shape {@code [batch, channels * kernelHeight * kernelWidth,
   *     windows]}
   * @param outputSize the {@code {height, width}} of the images, or one number for both
   * @param kernelSize the window's {@code {height, width}}, or one number for both
   * @param dilation the distance between a window's elements, as one number or two; 1 by default
   * @param padding the zeros on each side of the image, as one number or two; 0 by default
   * @param stride the distance between windows, as one number or two; 1 by default
   * @return a tensor of x's dtype and shape {@code [batch, channels, height, width]}
   * @throws IllegalArgumentException if x's shape is not what {@code unfold} gives with these
   *     options, an option is out of range or not one or two numbers, or x holds strings or float8
   */
  @Op
  public static Value fold(
      Value x,
      int[] outputSize,
      int[] kernelSize,
      @Default("{1}") int[] dilation,
      @Default("{0}") int[] padding,
      @Default("{1}") int[] stride) {
    Formulas.requireRank(x, 3, 3, "x");
    Checks.arithmetic(x.dtype());
    Patches patches =
        new Patches(
            Windows.perAxis(outputSize, 2, 0, "output_size"),
            kernelSize,
            stride,
            dilation,
            padding);
    long taps = product(patches.sizes);
    if (x.dim(1) % taps != 0 || x.dim(2) != product(patches.counts)) {
      throw invalid(
          x.type() + " must be (batch, channels × " + taps + ", " + product(patches.counts) + ")");
    }
    long planes = x.dim(0) * (x.dim(1) / taps);
    Value sums =
        Segments.reduce(
            OpCode.SUM,
            x.reshape(planes, taps * x.dim(2)).transposed(),
            patches.positions(x.context()).transposed().flatten(),
            product(patches.padded));
    return sums.transposed()
        .reshape(x.dim(0), x.dim(1) / taps, patches.padded[0], patches.padded[1])
        .part(2, patches.before[0], patches.lengths[0])
        .part(3, patches.before[1], patches.lengths[1]);
  }

  static Value extract(
      Value images,
      int axes,
      int[] size,
      int @Nullable [] strides,
      int[] dilation,
      Padding padding,
      DataFormat format) {
    return Images.channelsLast(
        images,
        axes,
        format,
        x -> {
          Patches patches =
              new Patches(
                  Arrays.copyOfRange(x.dims(), 1, 1 + axes),
                  size,
                  strides == null ? size : strides,
                  dilation,
                  padding == Padding.SAME ? null : new int[] {0});
          Value taken = patches.cut(x, 1);
          return taken.reshape(
              Shapes.splice(new long[] {x.dim(0), taken.dim(2) * x.dim(-1)}, 1, 0, patches.counts));
        });
  }
}
