package io.isomer.internal.ops;

import static io.isomer.internal.ops.MathRules.realFloat;
import static io.isomer.internal.ops.MathRules.roundedOnce;
import static io.isomer.internal.rules.Checks.refuse;
import static io.isomer.internal.rules.Checks.required;

import io.isomer.ConvOptions;
import io.isomer.DType;
import io.isomer.LayerOps;
import io.isomer.PoolOptions;
import io.isomer.Tensor;
import io.isomer.internal.rules.Checks;
import io.isomer.internal.rules.Promotion;
import io.isomer.internal.rules.Shapes;
import io.isomer.internal.runtime.Value;
import io.isomer.spi.Attributes;
import io.isomer.spi.OpCode;
import io.isomer.spi.TensorType;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The rules of the operations that networks are made of. */
interface LayerRules extends LayerOps, Dispatcher {
  @Override
  default Tensor matmul(Tensor x1, Tensor x2) {
    return call(
        "matmul",
        frame -> {
          Value a = frame.use(x1, "x1");
          Value b = frame.use(x2, "x2");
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
                "the inner dimensions "
                    + a.dim(-1)
                    + " and "
                    + right[right.length - 2]
                    + " differ");
          }
          long[] dims =
              Shapes.broadcast(
                  Arrays.copyOf(left, left.length - 2), Arrays.copyOf(right, right.length - 2));
          if (dims == null) {
            throw cannotMultiply(a, b, "the leading dimensions do not broadcast");
          }
          dims = a.rank() == 1 ? dims : Shapes.splice(dims, dims.length, 0, a.dim(-2));
          dims = b.rank() == 1 ? dims : Shapes.splice(dims, dims.length, 0, b.dim(-1));
          frame.withinLimit(TensorType.of(dtype, dims));
          return a.cast(dtype).reshape(left).matmul(b.cast(dtype).reshape(right)).reshape(dims);
        });
  }

  private static IllegalArgumentException cannotMultiply(Value a, Value b, String why) {
    return refuse("cannot multiply " + a.type() + " by " + b.type() + ": " + why);
  }

  @Override
  default Tensor relu(Tensor x) {
    return call(
        "relu",
        x,
        value ->
            Checks.real(value.dtype()) == DType.BOOL || value.dtype().isUnsignedInteger()
                ? value
                : value.map(OpCode.RELU));
  }

  @Override
  default Tensor sigmoid(Tensor x) {
    return call("sigmoid", x, value -> realFloat(value).map(OpCode.SIGMOID));
  }

  @Override
  default Tensor silu(Tensor x) {
    return call(
        "silu",
        x,
        value -> roundedOnce(realFloat(value), wide -> wide.times(wide.map(OpCode.SIGMOID))));
  }

  @Override
  default Tensor gelu(Tensor x, boolean approximate) {
    return call(
        "gelu",
        x,
        value ->
            roundedOnce(
                realFloat(value),
                wide -> wide.times(approximate ? tanhGate(wide) : erfGate(wide))));
  }

  /** The gate (1 + tanh(u)) / 2, as sigmoid(2u), which does not cancel for negative x. */
  private static Value tanhGate(Value x) {
    double slope = 2 * Math.sqrt(2 / Math.PI);
    return x.times(x).times(0.044715 * slope).plus(slope).times(x).map(OpCode.SIGMOID);
  }

  /** The gate (1 + erf(u)) / 2, as erfc(-u) / 2, for the same reason. */
  private static Value erfGate(Value x) {
    return x.times(-Math.sqrt(0.5)).map(OpCode.ERFC).times(0.5);
  }

  @Override
  default Tensor softmax(Tensor x, int @Nullable ... axis) {
    return call("softmax", x, value -> normalise(value, OpCode.SOFTMAX, axis));
  }

  @Override
  default Tensor logSoftmax(Tensor x, int @Nullable ... axis) {
    return call("log_softmax", x, value -> normalise(value, OpCode.LOG_SOFTMAX, axis));
  }

  private static Value normalise(Value x, OpCode code, int @Nullable [] axis) {
    Attributes axes = Value.axes(Shapes.axes(axis, x.rank()));
    Value logits = realFloat(x);
    return x.frame().run(code, logits.type(), axes, logits);
  }

  @Override
  default Tensor layerNormalization(
      Tensor x, @Nullable Tensor gamma, @Nullable Tensor beta, int[] axis, double epsilon) {
    return call(
        "layer_normalization",
        x,
        value -> {
          int[] axes = Shapes.axes(required(axis, "axis"), value.rank());
          if (!(epsilon >= 0)) {
            throw refuse("epsilon is " + epsilon + ", but must be at least 0");
          }
          Value scale = gamma == null ? null : weights(value, axes, gamma, "gamma");
          Value shift = beta == null ? null : weights(value, axes, beta, "beta");
          DType dtype = Promotion.inexact(Checks.real(value.dtype()));
          dtype = scale == null ? dtype : Checks.real(Promotion.of(dtype, scale.dtype()));
          dtype = shift == null ? dtype : Checks.real(Promotion.of(dtype, shift.dtype()));
          // The second pass removes the rounding of the mean, which a tiny variance would magnify.
          Value centred =
              ReductionRules.centred(
                  ReductionRules.centred(value.cast(Promotion.working(dtype)), axes), axes);
          Value result =
              centred.times(
                  centred
                      .times(centred)
                      .reduce(OpCode.MEAN, axes, true)
                      .plus(epsilon)
                      .map(OpCode.RSQRT));
          result = scale == null ? result : result.times(aligned(scale, result, axes));
          result = shift == null ? result : result.plus(aligned(shift, result, axes));
          return result.cast(dtype);
        });
  }

  private static Value weights(Value x, int[] axes, Tensor tensor, String name) {
    Value weights = x.frame().use(tensor, name);
    long[] wanted = Arrays.stream(axes).mapToLong(x::dim).toArray();
    if (!Arrays.equals(weights.dims(), wanted)) {
      throw refuse(
          name
              + " is "
              + weights.type()
              + ", but the normalised axes have the shape "
              + Arrays.toString(wanted));
    }
    return weights;
  }

  /** Shapes weights so that they broadcast along their axes of x. */
  private static Value aligned(Value weights, Value x, int[] axes) {
    int first = axes.length == 0 ? x.rank() : axes[0];
    long[] dims = Shapes.withRank(new long[0], x.rank() - first);
    for (int axis : axes) {
      dims[axis - first] = x.dim(axis);
    }
    return weights.cast(x.dtype()).reshape(dims);
  }

  @Override
  default Tensor conv(Tensor inputs, Tensor kernel, ConvOptions options) {
    return call(
        "conv",
        frame ->
            Windows.conv(
                frame.use(inputs, "inputs"),
                frame.use(kernel, "kernel"),
                required(options, "options")));
  }

  @Override
  default Tensor maxPool(Tensor inputs, PoolOptions options) {
    return call(
        "max_pool", inputs, x -> Windows.pool(x, OpCode.MAX_POOL, required(options, "options")));
  }

  @Override
  default Tensor averagePool(Tensor inputs, PoolOptions options) {
    return call(
        "average_pool",
        inputs,
        x -> Windows.pool(x, OpCode.AVERAGE_POOL, required(options, "options")));
  }
}
