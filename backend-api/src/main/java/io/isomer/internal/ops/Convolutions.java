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
