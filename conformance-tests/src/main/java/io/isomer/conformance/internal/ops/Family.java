package io.isomer.conformance.internal.ops;

import static io.isomer.conformance.internal.ops.Parameter.data;

import io.isomer.Backend;
import io.isomer.Operand;
import io.isomer.Tensor;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The rows of one family of operations. */
abstract class Family {
  static final Parameter X = data("x");
  static final Parameter DTYPE = Parameter.dtype("dtype").optional();

  final List<OpSpec> specs = new ArrayList<>();

  final void op(
      String name,
      List<Parameter> parameters,
      Bound bound,
      OpSpec.Generator generator,
      BiFunction<Backend, Arguments, Object> invocation) {
    specs.add(new OpSpec(name, parameters, bound, generator, invocation, false));
  }

  /** Says which rows have a gradient that finite differences can check. */
  final void smooth(String... names) {
    for (String name : names) {
      OpSpec row =
          specs.stream().filter(spec -> spec.name().equals(name)).findFirst().orElseThrow();
      specs.set(
          specs.indexOf(row),
          new OpSpec(name, row.parameters(), row.bound(), row.generator(), row.invocation(), true));
    }
  }

  final void unary(String name, Bound bound, BiFunction<Backend, Tensor, Tensor> method) {
    op(name, List.of(X), bound, ElementwiseFamily::drawUnary, (k, a) -> method.apply(k, a.x()));
  }

  /** A row whose arguments are drawn by a {@link Sample}. */
  final void row(
      String name,
      List<Parameter> parameters,
      Bound bound,
      Function<Sample, List<@Nullable Object>> generator,
      BiFunction<Backend, Arguments, Object> invocation) {
    op(name, parameters, bound, draw -> generator.apply(new Sample(draw)), invocation);
  }

  final void unary(
      String name,
      Bound bound,
      Function<Sample, List<@Nullable Object>> generator,
      BiFunction<Backend, Tensor, Tensor> method) {
    row(name, List.of(X), bound, generator, (k, a) -> method.apply(k, a.x()));
  }

  final void binary(
      String name, Bound bound, Function<Sample, List<@Nullable Object>> generator, Binary method) {
    row(
        name,
        List.of(data("x1"), data("x2")),
        bound,
        generator,
        (k, a) -> method.apply(k, a.operand("x1"), a.operand("x2")));
  }

  final void reduction(
      String name,
      Bound bound,
      Function<Sample, List<@Nullable Object>> generator,
      Reduction method) {
    row(
        name,
        List.of(X, Parameter.integers("axis").optional(), Parameter.flag("keepdims").or(false)),
        bound,
        generator,
        (k, a) -> method.apply(k, a.x(), a.axes(), a.keepdims()));
  }

  /** Where Python returns a lone result by itself. */
  static Object alone(List<Tensor> results) {
    return results.size() == 1 ? results.get(0) : results;
  }

  interface Binary {
    Tensor apply(Backend backend, Operand first, Operand second);
  }

  interface Reduction {
    Tensor apply(Backend backend, Tensor x, int @Nullable [] axis, boolean keepdims);
  }
}
