package io.isomer.spi;

import io.isomer.DType;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Prints a program, with its bodies indented under their steps. */
final class ProgramText {
  private ProgramText() {}

  static String of(Program program) {
    int next = program.arguments().size();
    StringBuilder text = new StringBuilder("(" + declared(0, program.arguments()) + ") {\n");
    for (Program.Step step : program.steps()) {
      text.append("  " + declared(next, step.results()) + " = " + called(step) + "\n");
      next += step.results().size();
      step.action().bodies().forEach(body -> text.append(of(body).indent(4)));
    }
    return text + "  return " + names(program.results()) + "\n}";
  }

  private static String declared(int first, List<TensorType> types) {
    return IntStream.range(0, types.size())
        .mapToObj(i -> "v" + (first + i) + ": " + types.get(i))
        .collect(Collectors.joining(", "));
  }

  private static String names(List<Integer> values) {
    return values.stream().map(value -> "v" + value).collect(Collectors.joining(", "));
  }

  private static String called(Program.Step step) {
    Program.Action action = step.action();
    Operation operation = action.operation();
    String name =
        (operation != null ? operation.code().name() : action.getClass().getSimpleName())
            .toLowerCase(Locale.ROOT);
    return name
        + "("
        + names(step.inputs())
        + ")"
        + (operation == null || operation.attributes() instanceof Attributes.None
            ? ""
            : " " + details(operation))
        + (action instanceof Program.Scan scan
            ? " " + scan.length() + " rows" + (scan.reverse() ? ", reversed" : "")
            : "")
        + (action.device() == null ? "" : " on " + action.device());
  }

  private static String details(Operation operation) {
    return operation.attributes() instanceof Attributes.Element element
            && operation.dtype() == DType.FLOAT32
        ? String.valueOf(Float.intBitsToFloat((int) element.bits()))
        : operation.attributes().toString();
  }
}
