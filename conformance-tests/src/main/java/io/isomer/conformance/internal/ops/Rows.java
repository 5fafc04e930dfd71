package io.isomer.conformance.internal.ops;

import io.isomer.Backend;
import io.isomer.Tensor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;

/** Some rows of the table of operations. */
abstract class Rows {
  static final String DTYPE = " dtype:dtype=null";

  final List<OpSpec> specs = new ArrayList<>();

  /**
   * Adds a row. Its parameters are separated by spaces, each as {@link Parameter#parse} reads it.
   */
  final void op(
      String name,
      String parameters,
      Bound bound,
      OpSpec.Generator generator,
      BiFunction<Backend, Arguments, Object> invocation) {
    specs.add(
        new OpSpec(
            name,
            Arrays.stream(parameters.split(" ")).map(Parameter::parse).toList(),
            bound,
            generator,
            invocation));
  }

  final void unary(String name, Bound bound, BiFunction<Backend, Tensor, Tensor> method) {
    op(name, "x", bound, ValueCalls::unary, (k, a) -> method.apply(k, a.x()));
  }
}
