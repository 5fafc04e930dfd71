package io.isomer.codegen;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.util.ElementFilter;
import javax.lang.model.util.Elements;
import org.jspecify.annotations.Nullable;

/**
 * Writes {@code OpTable}, the table behind {@code OpRegistry}. For each definition it has a method
 * that describes the parameters, and one that calls the public method with converted arguments.
 */
final class TableWriter {
  private static final Map<String, String> PRIMITIVES =
      Map.of("Integer", "int", "Long", "long", "Double", "double", "Boolean", "boolean");

  private final Elements elements;
  private final StringBuilder methods = new StringBuilder();
  private int count;

  /** The parameters and the statements of the overload that is being written. */
  private final List<String> described = new ArrayList<>();

  private final StringBuilder body = new StringBuilder();

  private TableWriter(Elements elements) {
    this.elements = elements;
  }

  /** A method of the class of adapters replaces all definitions of its name. */
  static String source(
      Map<VariableElement, List<Definition>> families,
      TypeElement adapterClass,
      Elements elements) {
    TableWriter writer = new TableWriter(elements);
    List<ExecutableElement> adapters = methodsOf(adapterClass);
    List<String> adapted = adapters.stream().map(TableWriter::adaptedName).toList();
    families.forEach(
        (family, definitions) ->
            definitions.stream()
                .filter(op -> !adapted.contains(op.name()))
                .filter(op -> Mirrors.value(op.method(), "Op", "byName").orElse(true).equals(true))
                .forEach(
                    op ->
                        writer.write(
                            op.name(), writer.receiver(family), op.method(), op.record())));
    adapters.forEach(each -> writer.write(adaptedName(each), adapterClass.toString(), each, null));
    return """
        // Generated from the methods marked @Op in io.isomer.internal.ops. Edit those.
        package io.isomer;

        import io.isomer.OpRegistry.Overload;
        import io.isomer.OpRegistry.Parameter;
        import io.isomer.internal.calls.Calls;
        import java.util.List;
        import java.util.Map;
        import org.tensorflow.ndarray.Shape;

        @SuppressWarnings({"cast", "unchecked", "NullAway"})
        final class OpTable {
          private OpTable() {}

          static List<Overload> overloads() {
            return List.of(
        %s);
          }

          static List<Tensor> call(int index, Backend backend, Map<String, Object> given) {
            return switch (index) {
        %s
              default -> throw new IndexOutOfBoundsException(index);
            };
          }
        %s}
        """
        .formatted(
            writer.each("        overload%1$d()", ",\n"),
            writer.each("      case %1$d -> call%1$d(backend, given);", "\n"),
            writer.methods);
  }

  private String each(String format, String separator) {
    return IntStream.range(0, count)
        .mapToObj(format::formatted)
        .collect(Collectors.joining(separator));
  }

  private static String adaptedName(ExecutableElement adapter) {
    return Mirrors.value(adapter, "Keras", "value").orElseThrow().toString();
  }

  /** The backend, or its method that gives this family. */
  private String receiver(VariableElement family) {
    String type = Mirrors.value(family, "Interface", "name").orElseThrow().toString();
    return methodsOf(elements.getTypeElement("io.isomer.Backend")).stream()
        .filter(method -> method.getReturnType().toString().endsWith(type))
        .map(method -> "backend." + method.getSimpleName() + "()")
        .findFirst()
        .orElse("backend");
  }

  private void write(
      String name, String receiver, ExecutableElement method, @Nullable String record) {
    described.clear();
    body.setLength(0);
    List<String> arguments = new ArrayList<>();
    for (VariableElement element : method.getParameters()) {
      Parameter parameter = withKerasDefault(element);
      String keras = Mirrors.value(element, "Keras", "value").orElse("").toString();
      if (parameter.kind() == Parameter.Kind.CONTEXT) {
        continue;
      } else if (parameter.type().endsWith("Options")) {
        options(parameter, keras);
      } else if (parameter.type().equals("Backend")) {
        body.append("var " + parameter.name() + " = backend;\n");
      } else {
        boolean dependent =
            arguments.stream()
                .anyMatch(
                    other -> ("" + parameter.defaultValue()).matches(".*\\b" + other + "\\b.*"));
        variable(parameter, keras, dependent);
      }
      arguments.add(parameter.name());
    }
    if (Mirrors.value(method, "Op", "keras").orElse(null) instanceof String unused) {
      unused(unused);
    }
    String call =
        receiver + "." + method.getSimpleName() + "(" + String.join(", ", arguments) + ")";
    boolean many = method.getReturnType().toString().startsWith("java.util.List");
    if (record != null) {
      body.append("var results = " + call + ";\n");
      call =
          elements.getTypeElement(record).getRecordComponents().stream()
              .map(component -> "results." + component.getSimpleName() + "()")
              .collect(Collectors.joining(", "));
    }
    methods.append(
        """

        private static Overload overload%1$d() {
          return new Overload(%1$d, "%2$s", %3$s, List.of(
        %4$s  ));
        }

        private static List<Tensor> call%1$d(Backend backend, Map<String, Object> given) {
        %5$s  return %6$s;
        }
        """
            .formatted(
                count++,
                name,
                many,
                String.join(",\n", described).indent(6),
                body.toString().indent(2),
                many && record == null ? call : "List.of(" + call + ")")
            .indent(2));
  }

  private static Parameter withKerasDefault(VariableElement element) {
    Parameter java = Parameter.of(element, false);
    return Mirrors.value(element, "Keras", "byDefault")
        .map(
            value ->
                new Parameter(
                    java.name(),
                    java.kind(),
                    java.type(),
                    java.nullable(),
                    false,
                    value.toString()))
        .orElse(java);
  }

  /** Declares a variable that holds the argument, or else its default. */
  private void variable(Parameter parameter, String keras, boolean dependent) {
    String key =
        (parameter.type().contains("Map<") ? "**" : "")
            + (keras.isEmpty() ? Mirrors.snakeCase(parameter.name()) : keras);
    boolean hasDefault = parameter.defaultValue() != null;
    String value = argument(parameter, key);
    describe(
        parameter,
        key,
        !hasDefault && !parameter.nullable() && !key.startsWith("**"),
        hasDefault && !dependent ? parameter.defaultArgument() : "null");
    // Not a conditional expression, which would unbox a null.
    String format =
        hasDefault
            ? "%1$s %2$s = %4$s;\nif (given.containsKey(\"%5$s\")) {\n  %2$s = %3$s;\n}\n"
            : "%1$s %2$s = %3$s;\n";
    body.append(
        format.formatted(
            parameter.type(), parameter.name(), value, parameter.defaultArgument(), key));
  }

  /**
   * Makes an options object with its static factory, and sets the fields that are given with its
   * {@code with} methods. Renamings are written {@code javaName=keras_name}.
   */
  private void options(Parameter options, String renamings) {
    List<ExecutableElement> all = methodsOf(elements.getTypeElement("io.isomer." + options.type()));
    ExecutableElement factory =
        all.stream()
            .filter(method -> method.getModifiers().contains(Modifier.STATIC))
            .findFirst()
            .orElseThrow();
    List<Parameter> needed =
        factory.getParameters().stream().map(each -> Parameter.of(each, false)).toList();
    needed.forEach(each -> variable(each, "", false));
    String make = options.type() + "." + factory.getSimpleName();
    body.append(
        "var %s = %s(%s);\n"
            .formatted(
                options.name(),
                make,
                needed.stream().map(Parameter::name).collect(Collectors.joining(", "))));
    String sample = needed.stream().map(each -> "1").collect(Collectors.joining(", ", "(", ")"));
    for (ExecutableElement setter : all) {
      String method = setter.getSimpleName().toString();
      if (!method.startsWith("with")) {
        continue;
      }
      String field = Character.toLowerCase(method.charAt(4)) + method.substring(5);
      String key = Mirrors.snakeCase(field);
      for (String pair : renamings.split(", ", -1)) {
        key = pair.startsWith(field + "=") ? pair.substring(field.length() + 1) : key;
      }
      Parameter parameter = Parameter.of(setter.getParameters().get(0), false);
      // The factory may copy its argument into a field of the same type, as pool size into strides.
      boolean dependent = needed.stream().anyMatch(each -> each.type().equals(parameter.type()));
      describe(parameter, key, false, dependent ? "null" : make + sample + "." + field + "()");
      body.append(
          "if (given.containsKey(\"%s\")) {\n  %2$s = %2$s.%3$s(%4$s);\n}\n"
              .formatted(key, options.name(), method, argument(parameter, key)));
    }
  }

  /** An argument that only Keras has, written {@code name=value|value} with its default first. */
  private void unused(String text) {
    String[] parts = text.split("=", 2);
    String[] values = parts[1].split("\\|", -1);
    String type =
        values[0].contains(".")
            ? values[0].substring(0, values[0].indexOf('.'))
            : values[0].matches("true|false") ? "boolean" : "int";
    described.add(
        "new Parameter(\"%s\", List.of(%s.class), false, %s, false, List.of(%s))"
            .formatted(parts[0], type, values[0], String.join(", ", values)));
  }

  private void describe(Parameter parameter, String key, boolean required, String defaultValue) {
    String type =
        parameter
            .type()
            .replaceFirst("^List<(?:\\? extends )?(\\w+)>$", "$1[]")
            .replaceFirst("<.*", "");
    described.add(
        "new Parameter(\"%s\", List.of(%s.class), %s, OpArguments.plain(%s), %s, List.of())"
            .formatted(
                key,
                PRIMITIVES.getOrDefault(type, type),
                required,
                defaultValue,
                parameter.nullable()));
  }

  /** The converted argument. A list arrives as an array. */
  private static String argument(Parameter parameter, String key) {
    String given = "given.get(\"" + key + "\")";
    return parameter
        .type()
        .replaceFirst("^List<(?:\\? extends )?(\\w+)>$", "List.of(($1[]) @)")
        .replaceFirst("^[^@]*$", "($0) @")
        .replace("@", given);
  }

  private static List<ExecutableElement> methodsOf(TypeElement type) {
    return ElementFilter.methodsIn(type.getEnclosedElements()).stream()
        .filter(method -> method.getModifiers().contains(Modifier.PUBLIC))
        .toList();
  }
}
