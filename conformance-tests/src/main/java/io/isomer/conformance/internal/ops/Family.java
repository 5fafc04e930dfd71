package io.isomer.conformance.internal.ops;

import io.isomer.OpRegistry;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The rows of one family of operations. */
abstract class Family {
  final List<OpSpec> specs = new ArrayList<>();

  final void op(String name, Bound bound, OpSpec.Generator generator) {
    List<Parameter> parameters = OpRegistry.parameters(name).stream().map(Parameter::of).toList();
    specs.add(new OpSpec(name, parameters, bound, generator, false));
  }

  /** A row whose arguments are drawn by a {@link Sample}. */
  final void row(String name, Bound bound, Function<Sample, List<@Nullable Object>> generator) {
    op(name, bound, draw -> generator.apply(new Sample(draw)));
  }

  /** Says which rows have a gradient that finite differences can check. */
  final void smooth(String... names) {
    for (String name : names) {
      OpSpec row =
          specs.stream().filter(spec -> spec.name().equals(name)).findFirst().orElseThrow();
      specs.set(
          specs.indexOf(row),
          new OpSpec(name, row.parameters(), row.bound(), row.generator(), true));
    }
  }
}
