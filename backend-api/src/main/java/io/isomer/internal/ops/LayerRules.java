package io.isomer.internal.ops;

import static io.isomer.internal.ops.MathRules.realFloat;
import static io.isomer.internal.ops.MathRules.roundedOnce;
import static io.isomer.internal.types.Checks.invalid;
import static io.isomer.internal.types.Checks.required;

import io.isomer.ConvOptions;
import io.isomer.DType;
import io.isomer.DataFormat;
import io.isomer.PoolOptions;
import io.isomer.internal.prims.Normalization;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Checks;
import io.isomer.internal.types.Promotion;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.Attributes;
import io.isomer.spi.OpCode;
import io.isomer.spi.TensorType;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The rules of the operations that networks are made of. */
public final class LayerRules {
  private LayerRules() {}

  public static Value matmul(Value a, Value b) {
    DType promoted = Checks.arithmetic(Promotion.of(a.dtype(), b.dtype()));
    DType dtype = a.dtype() == DType.INT8 && b.dtype() == DType.INT8 ? DType.INT32 : promoted;
    if (a.rank() == 0 || b.rank() == 0) {
      throw cannotMultiply(a, b, "a scalar is no matrix");
    }
    long[] left = Shapes.withRank(a.dims(), 2);
    long[] right = b.rank() == 1 ? new long[] {b.dim(0), 1} : b.dims();
    if (a.dim(-1) != right[right.length - 2]) {
      throw cannotMultiply(
          a,
          b,
          "the inner dimensions " + a.dim(-1) + " and " + right[right.length - 2] + " differ");
    }
    long[] dims = Shapes.ofProduct(left, right);
    if (dims == null) {
      throw cannotMultiply(a, b, "the leading dimensions do not broadcast");
    }
    dims = a.rank() == 1 ? Shapes.splice(dims, dims.length - 2, 1) : dims;
    dims = b.rank() == 1 ? Shapes.splice(dims, dims.length - 1, 1) : dims;
    a.context().withinLimit(TensorType.of(dtype, dims));
    if (a.dtype() == DType.INT8 && b.dtype() == DType.INT8 && a.dim(-1) > 0) {
      return a.reshape(left).binary(OpCode.MATMUL_INT8, b.reshape(right)).reshape(dims);
    }
    return a.cast(dtype).reshape(left).matmul(b.cast(dtype).reshape(right)).reshape(dims);
  }

  private static IllegalArgumentException cannotMultiply(Value a, Value b, String why) {
    return invalid("cannot multiply " + a.type() + " by " + b.type() + ": " + why);
  }

  public static Value relu(Value x) {
    return Checks.real(x.dtype()) == DType.BOOL || x.dtype().isUnsignedInteger()
        ? x
        : x.unary(OpCode.RELU);
  }

  public static Value sigmoid(Value x) {
    return realFloat(x).sigmoid();
  }

  public static Value silu(Value x) {
    return roundedOnce(realFloat(x), wide -> wide.times(wide.sigmoid()));
  }

  public static Value gelu(Value x, boolean approximate) {
    return realFloat(x).unary(approximate ? OpCode.GELU_TANH : OpCode.GELU);
  }

  /** A masked logit gets no gradient, so a row of them that nothing uses gives no NaN. */
  public static Value softmax(Value x, int @Nullable ... axis) {
    Value logits = realFloat(x);
    return normalise(
        Formulas.stopGradientWhere(logits, () -> logits.isEqual(Double.NEGATIVE_INFINITY)),
        OpCode.SOFTMAX,
        axis);
  }

  public static Value logSoftmax(Value x, int @Nullable ... axis) {
    return normalise(x, OpCode.LOG_SOFTMAX, axis);
  }

  static Value normalise(Value x, OpCode code, int @Nullable [] axis) {
    Attributes axes = Value.axes(Shapes.axes(axis, x.rank()));
    Value logits = realFloat(x);
    return x.context().run(code, logits.type(), axes, logits);
  }

  public static Value layerNormalization(
      Value x,
      @Nullable Value gamma,
      @Nullable Value beta,
      int[] axis,
      double epsilon,
      boolean rmsScaling) {
    int[] axes = Shapes.axes(required(axis, "axis"), x.rank());
    NormalizationRules.checked(epsilon);
    DType dtype = normalizedType(x, gamma, beta);
    Value scale = gamma == null ? null : alongAxes(gamma, x, axes, "gamma");
    Value shift = beta == null || rmsScaling ? null : alongAxes(beta, x, axes, "beta");
    if (!rmsScaling || x.size() == 0) {
      return NormalizationRules.normalized(
          OpCode.LAYER_NORM, x, scale, shift, axes, epsilon, dtype);
    }
    Value wide = Formulas.working(x, dtype);
    Value result =
        wide.times(Normalization.Rows.of(OpCode.LAYER_NORM, wide, axes, epsilon).factor());
    return (scale == null ? result : result.times(scale.cast(wide.dtype()))).cast(dtype);
  }

  /** The float of x, raised by those of the weights that are given. */
  static DType normalizedType(Value x, @Nullable Value... weights) {
    DType dtype = Promotion.inexact(Checks.real(x.dtype()));
    for (Value each : weights) {
      dtype = each == null ? dtype : Checks.real(Promotion.of(dtype, each.dtype()));
    }
    return dtype;
  }

  /** Checks weights for some ascending axes of x, and shapes them to broadcast along those. */
  static Value alongAxes(Value weights, Value x, int[] axes, String name) {
    long[] wanted = Arrays.stream(axes).mapToLong(x::dim).toArray();
    if (!Arrays.equals(weights.dims(), wanted)) {
      throw invalid(
          name
              + " is "
              + weights.type()
              + ", but its axes of "
              + x.type()
              + " have the shape "
              + Arrays.toString(wanted));
    }
    int first = axes.length == 0 ? x.rank() : axes[0];
    long[] dims = Shapes.withRank(new long[0], x.rank() - first);
    for (int axis : axes) {
      dims[axis - first] = x.dim(axis);
    }
    return weights.reshape(dims);
  }

  public static Value conv(Value inputs, Value kernel, ConvOptions options) {
    return Windows.conv(inputs, kernel, required(options, "options"));
  }

  public static Value maxPool(Value x, PoolOptions options) {
    return Windows.pool(x, OpCode.MAX_POOL, required(options, "options"));
  }

  public static Value averagePool(Value x, PoolOptions options) {
    return Windows.pool(x, OpCode.AVERAGE_POOL, required(options, "options"));
  }

  public static Value convTranspose(
      Value inputs, Value kernel, ConvOptions options, int @Nullable [] outputPadding) {
    return Windows.convTranspose(inputs, kernel, required(options, "options"), outputPadding);
  }

  public static Value depthwiseConv(Value inputs, Value kernel, ConvOptions options) {
    return Windows.depthwiseConv(inputs, kernel, required(options, "options"));
  }

  public static Value separableConv(
      Value inputs, Value depthwiseKernel, Value pointwiseKernel, ConvOptions options) {
    DType dtype =
        Promotion.of(
            Promotion.of(inputs.dtype(), depthwiseKernel.dtype()), pointwiseKernel.dtype());
    Value spread =
        depthwiseConv(Formulas.working(inputs.cast(dtype)), depthwiseKernel.cast(dtype), options);
    return conv(spread, pointwiseKernel.cast(dtype), options.withStrides(1)).cast(dtype);
  }

  public static Value adaptiveAveragePool(Value inputs, int[] outputSize, DataFormat dataFormat) {
    return Formulas.rounded(
        inputs, x -> Windows.adaptivePool(x, OpCode.MEAN, outputSize, dataFormat));
  }

  public static Value adaptiveMaxPool(Value inputs, int[] outputSize, DataFormat dataFormat) {
    return Windows.adaptivePool(inputs, OpCode.MAX, outputSize, dataFormat);
  }
}
