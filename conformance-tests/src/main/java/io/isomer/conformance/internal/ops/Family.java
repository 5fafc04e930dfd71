package io.isomer.conformance.internal.ops;

import static io.isomer.conformance.internal.ops.Parameter.data;

import io.isomer.Backend;
import io.isomer.Tensor;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;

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
}
