package io.isomer.internal.ops;

import static io.isomer.internal.ops.Formulas.rounded;
import static io.isomer.internal.types.Checks.invalid;

import io.isomer.DType;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.Attributes;
import io.isomer.spi.OpCode;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rules of the normalisations other than that of layers. */
public final class NormalizationRules {
  private NormalizationRules() {}

  public static Value batchNormalization(
      Value x,
      Value mean,
      Value variance,
      int axis,
      @Nullable Value offset,
      @Nullable Value scale,
      double epsilon) {
    int[] axes = {Shapes.axis(axis, x.rank())};
    DType dtype = LayerRules.normalizedType(x, mean, variance, offset, scale);
    BiFunction<Value, String, Value> aligned =
        (weights, name) ->
            LayerRules.alongAxes(weights, x, axes, name).cast(Formulas.workingType(dtype, x, mean));
    Value factor = aligned.apply(variance, "variance").plus(checked(epsilon)).unary(OpCode.RSQRT);
    factor = scale == null ? factor : factor.times(aligned.apply(scale, "scale"));
    Value result = x.cast(factor.dtype()).minus(aligned.apply(mean, "mean")).times(factor);
    return (offset == null ? result : result.plus(aligned.apply(offset, "offset"))).cast(dtype);
  }

  public static Value rmsNormalization(
      Value x, @Nullable Value scale, int @Nullable [] axis, double epsilon) {
    int[] axes = Shapes.axes(axis, x.rank());
    DType dtype = LayerRules.normalizedType(x, scale);
    Value aligned = scale == null ? null : LayerRules.alongAxes(scale, x, axes, "scale");
    return normalized(OpCode.RMS_NORM, x, aligned, null, axes, checked(epsilon), dtype);
  }

  /** Runs one of the two op codes, on weights that broadcast to x, for a result of some dtype. */
  static Value normalized(
      OpCode code,
      Value x,
      @Nullable Value scale,
      @Nullable Value offset,
      int[] axes,
      double epsilon,
      DType dtype) {
    DType common = x.dtype().isFloat() ? dtype : Formulas.workingType(dtype, x);
    Value[] inputs =
        Stream.of(x, scale, offset)
            .filter(Objects::nonNull)
            .map(each -> each.cast(common))
            .toArray(Value[]::new);
    Attributes how =
        new Attributes.Normalization(IntStream.of(axes).boxed().toList(), epsilon, scale != null);
    return x.context().apply(code, how, inputs).cast(dtype);
  }

  public static Value normalize(Value x, int @Nullable [] axis, int order, double epsilon) {
    int[] axes = Shapes.axes(axis, x.rank());
    Formulas.atLeast(1, order, "order");
    return rounded(
        x,
        a ->
            a.dividedBy(NormRules.ofVectors(a, order, axes).maximum(a.constant(checked(epsilon)))));
  }

  static double checked(double epsilon) {
    if (!(epsilon >= 0)) {
      throw invalid("epsilon is " + epsilon + ", but must be at least 0");
    }
    return epsilon;
  }
}
