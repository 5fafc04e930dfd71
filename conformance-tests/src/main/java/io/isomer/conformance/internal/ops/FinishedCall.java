package io.isomer.conformance.internal.ops;

import io.isomer.Backend;
import io.isomer.DType;
import io.isomer.PadMode;
import io.isomer.Tensor;
import io.isomer.conformance.internal.data.FloatFormat;
import io.isomer.conformance.internal.data.HostTensor;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A call that has returned, with its tensors still open.
 *
 * @param backend where it ran
 * @param spec its operation
 * @param values its arguments, by name
 * @param result its first float result, or else its first
 */
public record FinishedCall(
    Backend backend, OpSpec spec, Map<String, @Nullable Object> values, Tensor result) {
  /** The step of a call that returned a tensor or a list of them. */
  public static FinishedCall of(
      Backend backend, OpSpec spec, Map<String, @Nullable Object> values, Object results) {
    List<Tensor> all =
        (results instanceof List<?> list ? list : List.of(results))
            .stream().map(Tensor.class::cast).toList();
    return new FinishedCall(
        backend,
        spec,
        values,
        all.stream()
            .filter(each -> FloatFormat.covers(each.dtype()))
            .findFirst()
            .orElseGet(() -> all.isEmpty() ? backend.array(false) : all.get(0)));
  }

  /** Whether it casts or computes floats, rather than only moving their bits. */
  public boolean computes() {
    if (!spec.bound().equals(Bounds.CONVERTED)
        && (!spec.bound().equals(Bounds.PADDED) || padsByComputing())) {
      return !spec.bound().equals(Bounds.BITS);
    }
    return converts(values.get("condition"), DType.BOOL)
        || values.values().stream().anyMatch(value -> converts(value, result.dtype()));
  }

  private static boolean converts(@Nullable Object value, DType target) {
    if (value instanceof List<?> list) {
      return list.stream().anyMatch(item -> converts(item, target));
    }
    if (value instanceof Double literal) {
      return literal.isNaN()
          || (literal != 0 && Math.abs(literal) < Float.MIN_NORMAL)
          || target.isFloat8();
    }
    return value instanceof Tensor tensor
        && tensor.dtype() != target
        && (FloatFormat.covers(tensor.dtype()) || target.isFloat8());
  }

  boolean padsByComputing() {
    return arguments().choice("mode", PadMode.class).compareTo(PadMode.WRAP) > 0;
  }

  Arguments arguments() {
    return new Arguments(backend, spec, values);
  }

  boolean isComplex() {
    return result.dtype().isComplex()
        || (values.get("x") instanceof Tensor x && x.dtype().isComplex());
  }

  /** The names of the arguments that carry elements. */
  List<String> operands() {
    return spec.parameters().stream().filter(Parameter::isData).map(Parameter::name).toList();
  }

  /** An operand as the computation sees it, held in float64 or complex128. */
  Tensor widened(String name) {
    DType computed = result.dtype();
    if (isComplex() && !computed.isComplex()) {
      computed = computed == DType.FLOAT32 ? DType.COMPLEX64 : DType.COMPLEX128;
    }
    return backend.cast(
        backend.array(arguments().get(name), computed),
        computed.isComplex() ? DType.COMPLEX128 : DType.FLOAT64);
  }

  /** The {@linkplain #widened widened} operands, each broadcast to the shape of the result. */
  List<HostTensor> elementwiseOperands() {
    return operands().stream()
        .map(name -> HostTensor.download(backend.broadcastTo(widened(name), result.shape())))
        .toList();
  }

  /** The most terms that one element of the result gathers. */
  public double terms() {
    return spec.bound().terms().applyAsDouble(arguments());
  }
}
