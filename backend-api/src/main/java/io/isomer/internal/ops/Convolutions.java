package io.isomer.internal.ops;

import static io.isomer.internal.types.Checks.invalid;
import static io.isomer.internal.types.Checks.required;

import io.isomer.ConvOptions;
import io.isomer.DType;
import io.isomer.Padding;
import io.isomer.internal.runtime.Constants;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Checks;
import io.isomer.internal.types.Promotion;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.Attributes;
import io.isomer.spi.OpCode;
import io.isomer.spi.TensorType;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Convolutions over one to three spatial axes. */
@Ops(Family.NETWORK)
public final class Convolutions {

  private Convolutions() {}

  /**
   * Computes a 1-D, 2-D or 3-D convolution, which is a cross-correlation as in Keras and PyTorch.
   *
   * <p>Inputs with g times the kernel's input channels are convolved in g groups. An axis of length
   * n gives {@code floor((n - window) / stride) + 1} outputs with {@code VALID} padding, and {@code
   * ceil(n / stride)} with {@code SAME}, which puts an odd padding element at the end. 16-bit
   * floats accumulate in float32.
   *
   * <pre>{@code
   * k.conv(k.ones(8, 28, 28, 3), k.ones(3, 3, 3, 16),
   *     ConvOptions.defaults().withStrides(2).withPadding(Padding.SAME)); // shape [8, 14, 14, 16]
   * }</pre>
   *
   * @param inputs a real tensor of shape {@code [batch, spatial..., channels]} with 1 to 3 spatial
   *     axes, or {@code [batch, channels, spatial...]} when channels are first
   * @param kernel weights of shape {@code [spatial..., inputChannels, filters]} in either data
   *     format, unlike PyTorch's
   * @param options the strides, padding, data format and dilation; by default stride 1, {@code
   *     VALID} padding, channels last and no dilation
   * @return a tensor of shape {@code [batch, newSpatial..., filters]} or its channels-first form,
   *     in the promoted dtype; integers wrap
   * @throws IllegalArgumentException if the ranks differ or are not 3 to 5, the channels or filters
   *     do not divide into groups, a {@code VALID} window exceeds its axis by more than the stride,
   *     a stride or dilation is below 1 or their number is wrong, or the promoted dtype is bool,
   *     complex, string or float8
   */
  @Op
  public static Value conv(
      Value inputs, Value kernel, @Default("ConvOptions.defaults()") ConvOptions options) {
    Windows windows = new Windows(inputs, options.dataFormat());
    DType dtype = Checks.notBool(Checks.real(Promotion.of(inputs.dtype(), kernel.dtype())));
    if (kernel.rank() != inputs.rank() || kernel.type().size(0, windows.spatialRank) == 0) {
      throw invalid(
          "the kernel "
              + kernel.type()
              + " needs the rank of the inputs "
              + inputs.type()
              + ", and at least one tap");
    }
    long channels = inputs.dim(windows.channelAxis);
    long groups = kernel.dim(-2) == 0 ? 1 : channels / kernel.dim(-2);
    if (groups == 0 || groups * kernel.dim(-2) != channels) {
      throw invalid(
          "the "
              + channels
              + " channels of "
              + inputs.type()
              + " are not a multiple of the "
              + kernel.dim(-2)
              + " of the kernel "
              + kernel.type());
    }
    if (kernel.dim(-1) % groups != 0) {
      throw invalid(
          "the "
              + kernel.dim(-1)
              + " filters of "
              + kernel.type()
              + " do not divide into "
              + groups
              + " groups");
    }
    Windows.Geometry geometry =
        windows.geometry(
            Arrays.copyOf(kernel.dims(), windows.spatialRank),
            windows.perAxis(options.strides(), "strides"),
            windows.perAxis(options.dilationRate(), "dilation_rate"),
            options.padding(),
            dtype,
            kernel.dim(-1));
    return windows.run(OpCode.CONV, geometry, kernel);
  }

  /**
   * Convolves each channel with its own filters, in 1 to 3 dimensions.
   *
   * <p>Filter j of channel c gives output channel {@code c * multiplier + j}. The output lengths
   * are those of {@code conv}. 16-bit floats accumulate in float32.
   *
   * @param inputs a real tensor of shape {@code [batch, spatial..., channels]} with 1 to 3 spatial
   *     axes, or {@code [batch, channels, spatial...]} when channels are first
   * @param kernel weights of shape {@code [spatial..., channels, multiplier]}
   * @param options the strides, padding, data format and dilation; by default stride 1, {@code
   *     VALID} padding, channels last and no dilation
   * @return a tensor of shape {@code [batch, newSpatial..., channels * multiplier]} or its
   *     channels-first form, in the promoted dtype
   * @throws IllegalArgumentException if the ranks differ or are not 3 to 5, the kernel's channels
   *     are not those of the inputs, a {@code VALID} window exceeds its axis by more than the
   *     stride, a stride or dilation is below 1 or their number is wrong, or the promoted dtype is
   *     bool, complex, string or float8
   */
  @Op
  public static Value depthwiseConv(
      Value inputs, Value kernel, @Default("ConvOptions.defaults()") ConvOptions options) {
    Windows windows = new Windows(inputs, options.dataFormat());
    if (kernel.rank() != inputs.rank() || kernel.dim(-2) != inputs.dim(windows.channelAxis)) {
      throw invalid(
          "the kernel "
              + kernel.type()
              + " must be (taps..., channels, multiplier) for the inputs "
              + inputs.type());
    }
    return conv(
        inputs,
        kernel.reshape(
            Shapes.splice(
                kernel.dims(),
                inputs.rank() - 2,
                2,
                Math.min(1, kernel.dim(-2)),
                kernel.dim(-2) * kernel.dim(-1))),
        options);
  }

  /**
   * Computes a depthwise separable convolution: a {@code depthwiseConv}, and then a {@code conv} of
   * stride 1 that mixes the channels.
   *
   * <p>16-bit floats are computed in float32 and rounded once.
   *
   * @param inputs a real tensor of shape {@code [batch, spatial..., channels]} with 1 to 3 spatial
   *     axes, or {@code [batch, channels, spatial...]} when channels are first
   * @param depthwiseKernel weights of shape {@code [spatial..., channels, multiplier]}
   * @param pointwiseKernel weights of shape {@code [1..., channels * multiplier, filters]}, with a
   *     1 for each spatial axis
   * @param options the strides, padding, data format and dilation; by default stride 1, {@code
   *     VALID} padding, channels last and no dilation
   * @return a tensor of shape {@code [batch, newSpatial..., filters]} or its channels-first form,
   *     in the promoted dtype
   * @throws IllegalArgumentException if the ranks differ or are not 3 to 5, a kernel's channels do
   *     not match its input, a {@code VALID} window exceeds its axis by more than the stride, a
   *     stride or dilation is below 1 or their number is wrong, or the promoted dtype is bool,
   *     complex, string or float8
   */
  @Op
  public static Value separableConv(
      Value inputs,
      Value depthwiseKernel,
      Value pointwiseKernel,
      @Default("ConvOptions.defaults()") ConvOptions options) {
    DType dtype =
        Promotion.of(
            Promotion.of(inputs.dtype(), depthwiseKernel.dtype()), pointwiseKernel.dtype());
    Value spread =
        depthwiseConv(Formulas.working(inputs.cast(dtype)), depthwiseKernel.cast(dtype), options);
    return conv(spread, pointwiseKernel.cast(dtype), options.withStrides(1)).cast(dtype);
  }

  /**
   * Computes a transposed convolution in 1 to 3 dimensions, which upsamples by the stride.
   *
   * <p>It is the gradient of {@code conv} with respect to its input. Without output padding, an
   * axis of length n becomes {@code n * stride} with {@code SAME} padding, and {@code (n - 1) *
   * stride + max(window, stride)} with {@code VALID}, where the window includes its dilation.
   * 16-bit floats accumulate in float32.
   *
   * <pre>{@code
   * k.convTranspose(k.ones(8, 14, 14, 16), k.ones(3, 3, 4, 16),
   *     ConvOptions.defaults().withStrides(2).withPadding(Padding.SAME)); // shape [8, 28, 28, 4]
   * }</pre>
   *
   * @param inputs a real tensor of shape {@code [batch, spatial..., channels]} with 1 to 3 spatial
   *     axes, or {@code [batch, channels, spatial...]} when channels are first
   * @param kernel weights of shape {@code [spatial..., filters, channels]}, with the last two axes
   *     the other way round from {@code conv}
   * @param options the strides, padding, data format and dilation; by default stride 1, {@code
   *     VALID} padding, channels last and no dilation
   * @param outputPadding what is added to the shortest output length that fits, for each spatial
   *     axis or one for all; null, the default, gives the lengths above
   * @return a tensor of shape {@code [batch, newSpatial..., filters]} or its channels-first form,
   *     in the promoted dtype
   * @throws IllegalArgumentException if the ranks differ or are not 3 to 5, the kernel's channels
   *     are not those of the inputs, an output padding is negative, a stride or dilation is below 1
   *     or their number is wrong, or the promoted dtype is bool, complex, string or float8
   */
  @Op
  public static Value convTranspose(
      Value inputs,
      Value kernel,
      @Default("ConvOptions.defaults()") ConvOptions options,
      @Default("null") int @Nullable [] outputPadding) {
    // The gradient of the conv that has these inputs as its results, cropped or padded to Keras's
    // length.
    Windows windows = new Windows(inputs, options.dataFormat());
    DType dtype = Checks.notBool(Checks.real(Promotion.of(inputs.dtype(), kernel.dtype())));
    int spatial = windows.spatialRank;
    if (kernel.rank() != inputs.rank()
        || kernel.type().size(0, spatial) == 0
        || kernel.dim(-1) != inputs.dim(windows.channelAxis)) {
      throw invalid(
          "the kernel "
              + kernel.type()
              + " must be (taps..., filters, channels) for the inputs "
              + inputs.type()
              + ", with at least one tap");
    }
    long[] sizes = Arrays.copyOf(kernel.dims(), spatial);
    long[] strides = windows.perAxis(options.strides(), "strides");
    long[] dilations = windows.perAxis(options.dilationRate(), "dilation_rate");
    long[] extra =
        outputPadding == null ? null : Windows.perAxis(outputPadding, spatial, 0, "output_padding");
    boolean same = required(options.padding(), "padding") == Padding.SAME;
    Value channelsLast = inputs.moveAxis(windows.channelAxis, inputs.rank() - 1).cast(dtype);
    long[] whole = Shapes.splice(channelsLast.dims(), inputs.rank() - 1, 1, kernel.dim(-2));
    long[] dims = whole.clone();
    long[] crops = new long[spatial];
    for (int axis = 0; axis < spatial; axis++) {
      long reach = Shapes.sum(Shapes.product(sizes[axis] - 1, dilations[axis]), 1);
      long spread = Shapes.sum(Shapes.product(channelsLast.dim(axis + 1) - 1, strides[axis]), 1);
      long added =
          extra != null
              ? extra[axis] + (same ? reach % 2 - 1 : reach - 1)
              : (same ? strides[axis] : Math.max(reach, strides[axis])) - 1;
      whole[axis + 1] = Math.max(0, Shapes.sum(spread, reach - 1));
      dims[axis + 1] = Math.max(0, Shapes.sum(spread, added));
      crops[axis] = same ? Math.max(0, reach - 1 - (added + reach) / 2) : 0;
    }
    TensorType type = inputs.context().withinLimit(TensorType.of(dtype, dims));
    // By default the lengths are those of a conv's input, and the op gives them as they are.
    boolean direct = extra == null;
    Attributes window =
        new Attributes.Window(
            Shapes.boxed(sizes),
            Shapes.boxed(strides),
            Shapes.boxed(dilations),
            Shapes.boxed(direct ? crops : new long[spatial]),
            direct ? options.padding() : Padding.VALID);
    Value result =
        inputs.size() == 0
            ? Constants.zeros(inputs.context(), type)
            : channelsLast.shaped(
                OpCode.CONV_INPUT_GRADIENT,
                direct ? dims : whole,
                window,
                channelsLast,
                kernel.cast(dtype));
    for (int axis = 0; axis < spatial && !direct; axis++) {
      result = Pads.resized(result, axis + 1, crops[axis], dims[axis + 1]);
    }
    return result.moveAxis(inputs.rank() - 1, windows.channelAxis);
  }
}
