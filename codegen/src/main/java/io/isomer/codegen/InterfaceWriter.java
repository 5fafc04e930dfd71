package io.isomer.codegen;

import io.isomer.codegen.Parameter.Form;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Writes the source of one family's public interface. */
final class InterfaceWriter {
  private final StringBuilder methods = new StringBuilder();
  private final Set<String> signatures = new HashSet<>();

  private InterfaceWriter() {}

  static String source(String name, String javadoc, List<Definition> definitions) {
    InterfaceWriter writer = new InterfaceWriter();
    // A definition wins over another's overload with the same parameter types.
    definitions.forEach(each -> writer.signatures.add(signature(each, fullest(each))));
    definitions.forEach(writer::write);
    return """
        // Generated from the methods marked @Op in io.isomer.internal.ops. Edit those.
        package io.isomer;

        import io.isomer.internal.calls.Calls;
        import java.util.List;
        import java.util.Map;
        import org.jspecify.annotations.Nullable;
        import org.tensorflow.ndarray.Shape;

        %s@SuppressWarnings("cast")
        public interface %s {%s}
        """
        .formatted(Javadoc.comment(javadoc.strip()), name, writer.methods);
  }

  private static List<Form> fullest(Definition op) {
    return op.parameters().stream().map(Parameter::plain).toList();
  }

  private static String signature(Definition op, List<Form> forms) {
    return op.method().getSimpleName()
        + joined(
            forms,
            form -> form.declaration().replaceAll(" ?@Nullable ?| \\w+$", "").replace("...", "[]"));
  }

  private void write(Definition op) {
    List<Parameter> parameters = op.parameters();
    for (int count = op.fewestArguments(); count <= parameters.size(); count++) {
      for (List<Form> forms : overloads(parameters.subList(0, count))) {
        if (signatures.add(signature(op, forms))) {
          method(op, forms, forward(op, forms));
        }
      }
    }
    method(op, fullest(op), run(op, Parameter::forDefinition));
  }

  /** How an overload calls the fullest method. */
  private static String forward(Definition op, List<Form> forms) {
    List<Parameter> parameters = op.parameters();
    Parameter last = parameters.get(parameters.size() - 1);
    if (last.kind() == Parameter.Kind.DIMS_OR_VARARGS && forms.size() == parameters.size()) {
      // The long... goes straight to the definition, so that a reshape makes no Shape.
      return run(op, each -> each.equals(last) ? each.checked() : each.forDefinition());
    }
    Stream<String> defaults =
        parameters.stream().skip(forms.size()).map(Parameter::defaultArgument);
    List<String> arguments = Stream.concat(forms.stream().map(Form::argument), defaults).toList();
    return op.method().getSimpleName() + joined(arguments, argument -> argument);
  }

  /** How a public method runs the definition. */
  private static String run(Definition op, Function<Parameter, String> argument) {
    String call =
        op.method().getEnclosingElement()
            + "."
            + op.method().getSimpleName()
            + joined(op.all(), argument);
    String run =
        "Calls.%s(this, \"%s\", context -> %s)"
            .formatted(
                op.returnsMany() ? "runForMany" : "run",
                op.name(),
                op.exact() ? "Calls.exactly(context, () -> " + call + ")" : call);
    return op.record() == null ? run : "Calls.pair(" + run + ", " + op.record() + "::new)";
  }

  /** Each way to pass these. Operands are all {@code Operand}s, or else tensors and numbers. */
  private static List<List<Form>> overloads(List<Parameter> given) {
    List<List<Form>> overloads = combinations(given, false);
    for (List<Form> mixed : combinations(given, true)) {
      if (mixed.stream().anyMatch(form -> form.argument().startsWith("Literal."))) {
        overloads.add(mixed);
      }
    }
    return overloads;
  }

  private static List<List<Form>> combinations(List<Parameter> given, boolean splitOperands) {
    List<List<Form>> all = new ArrayList<>(List.of(List.of()));
    for (int i = 0; i < given.size(); i++) {
      Parameter parameter = given.get(i);
      String name = parameter.name();
      List<Form> forms =
          splitOperands && parameter.kind() == Parameter.Kind.OPERAND && !parameter.nullable()
              ? List.of(
                  new Form("Tensor " + name, "(Operand) " + name),
                  new Form("Number " + name, "Literal.of(" + name + ")"))
              : parameter.forms(i == given.size() - 1);
      List<List<Form>> longer = new ArrayList<>();
      for (List<Form> start : all) {
        forms.forEach(form -> longer.add(Stream.concat(start.stream(), Stream.of(form)).toList()));
      }
      all = longer;
    }
    return all;
  }

  private void method(Definition op, List<Form> forms, String result) {
    String type = op.record() != null ? op.record() : op.returnsMany() ? "List<Tensor>" : "Tensor";
    String text =
        "%sdefault %s %s%s {\n  return %s;\n}"
            .formatted(
                Javadoc.comment(javadoc(op, forms.size())),
                type,
                op.method().getSimpleName(),
                joined(forms, Form::declaration),
                result);
    methods.append('\n').append(text.indent(2));
  }

  /** The definition's text, with the defaults of what an overload leaves out. */
  private static String javadoc(Definition op, int given) {
    List<Parameter> parameters = op.parameters();
    Function<Parameter, String> text =
        each -> op.javadoc().parameters().getOrDefault(each.name(), "");
    StringBuilder doc = new StringBuilder(op.javadoc().description()).append("\n\n");
    if (given < parameters.size()) {
      doc.append("<p>This overload uses these defaults:\n\n<ul>\n");
      for (Parameter omitted : parameters.subList(given, parameters.size())) {
        doc.append(
            "<li>{@code %s = %s}: %s\n"
                .formatted(omitted.name(), omitted.defaultValue(), text.apply(omitted)));
      }
      doc.append("</ul>\n\n");
    }
    IntStream.range(0, given)
        .mapToObj(parameters::get)
        .forEach(each -> doc.append("@param " + each.name() + " " + text.apply(each) + "\n"));
    return doc.append(String.join("\n", op.javadoc().others())).toString().strip();
  }

  private static <T> String joined(List<T> items, Function<T, String> text) {
    return items.stream().map(text).collect(Collectors.joining(", ", "(", ")"));
  }
}
