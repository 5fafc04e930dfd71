package io.isomer.djl.internal;

import ai.djl.ndarray.types.Shape;
import io.isomer.Backend;
import io.isomer.ConvOptions;
import io.isomer.PadMode;
import io.isomer.Padding;
import io.isomer.Tensor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** DJL's kernels and padding in Keras's terms. Inputs and results have their channels last. */
final class Convolutions {
  private Convolutions() {}

  static Tensor forward(
      Tensor x, Tensor weight, Shape stride, Shape padding, Shape dilation, int groups) {
    Backend k = x.backend();
    requireRank(x, weight, padding);
    if (Types.dim(weight, 1) * groups != Types.dim(x, -1)) {
      throw new IllegalArgumentException(
          "convolution: the weight "
              + weight.shape()
              + " in "
              + groups
              + " groups does not fit "
              + Types.dim(x, -1)
              + " channels");
    }
    ConvOptions options = options(stride, dilation);
    boolean keepsSize =
        stride.size() == 1
            && IntStream.range(0, padding.dimension())
                .allMatch(
                    i -> 2 * padding.get(i) == dilation.get(i) * (Types.dim(weight, i + 2) - 1));
    return keepsSize
        ? k.conv(x, kernel(weight), options.withPadding(Padding.SAME))
        : k.conv(padded(x, padding.getShape(), padding.getShape(), 0), kernel(weight), options);
  }

  /** The whole transposed convolution, before any padding is taken off. */
  static Tensor transposed(Tensor x, Tensor weight, Shape stride, Shape dilation, int groups) {
    Backend k = x.backend();
    requireRank(x, weight, stride);
    // DJL's block makes its weight (outputs, inputs), where the engines' own order is the reverse.
    boolean inputsFirst = Types.dim(weight, 0) == Types.dim(x, -1);
    List<Tensor> inputs = k.split(x, groups, -1);
    List<Tensor> weights = k.split(weight, groups, 0);
    List<Tensor> results = new ArrayList<>();
    for (int group = 0; group < groups; group++) {
      Tensor own = inputsFirst ? weights.get(group) : k.swapaxes(weights.get(group), 0, 1);
      results.add(
          k.convTranspose(
              inputs.get(group),
              kernel(own),
              options(stride, dilation),
              new int[stride.dimension()]));
    }
    return k.concatenate(results, -1);
  }

  static Tensor trimmed(Tensor x, Shape padding, Shape outPadding) {
    Tensor longer = padded(x, new long[padding.dimension()], outPadding.getShape(), 0);
    long[] starts = new long[x.rank()];
    long[] dims = Types.dims(longer);
    for (int i = 0; i < padding.dimension(); i++) {
      starts[i + 1] = padding.get(i);
      dims[i + 1] -= 2 * padding.get(i);
    }
    return x.backend().slice(longer, starts, dims);
  }

  /** Pads the spatial axes. */
  static Tensor padded(Tensor x, long[] before, long[] after, double value) {
    long[][] widths = new long[x.rank()][2];
    for (int i = 0; i < before.length; i++) {
      widths[i + 1] = new long[] {before[i], after[i]};
    }
    return Arrays.stream(widths).flatMapToLong(Arrays::stream).allMatch(width -> width == 0)
        ? x
        : x.backend().pad(x, widths, PadMode.CONSTANT, value);
  }

  private static Tensor kernel(Tensor weight) {
    return weight.backend().moveaxis(weight, new int[] {0, 1}, new int[] {-1, -2});
  }

  private static ConvOptions options(Shape stride, Shape dilation) {
    return ConvOptions.defaults()
        .withStrides(Types.ints(stride.getShape()))
        .withDilationRate(Types.ints(dilation.getShape()));
  }

  private static void requireRank(Tensor x, Tensor weight, Shape spatial) {
    if (x.rank() != spatial.dimension() + 2 || weight.rank() != x.rank()) {
      throw new IllegalArgumentException(
          "convolution: over "
              + spatial.dimension()
              + " axes, the input and the weight need rank "
              + (spatial.dimension() + 2)
              + ", not "
              + x.rank()
              + " and "
              + weight.rank());
    }
  }
}
