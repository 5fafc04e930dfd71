package io.isomer.codegen;

import java.util.ArrayList;
import java.util.List;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.util.Elements;
import org.jspecify.annotations.Nullable;

/**
 * A method that is marked {@code @Op}.
 *
 * @param method the method
 * @param name its name in Keras, with its family's prefix
 * @param all its parameters, the context included
 * @param javadoc its documentation
 * @param record the record that holds its results, or null for a tensor or a list of them
 * @param exact whether compilers must keep its bits
 */
record Definition(
    ExecutableElement method,
    String name,
    List<Parameter> all,
    Javadoc javadoc,
    @Nullable String record,
    boolean exact) {

  static Definition of(ExecutableElement method, VariableElement family, Elements elements) {
    List<Parameter> all = new ArrayList<>();
    for (VariableElement parameter : method.getParameters()) {
      all.add(
          Parameter.of(
              parameter, method.isVarArgs() && all.size() == method.getParameters().size() - 1));
    }
    return new Definition(
        method,
        Mirrors.value(family, "Interface", "prefix").orElse("")
            + Mirrors.snakeCase(method.getSimpleName().toString()),
        all,
        Javadoc.parse(elements.getDocComment(method)),
        Mirrors.value(method, "Op", "returns").map(Object::toString).orElse(null),
        (Boolean) Mirrors.value(family, "Interface", "exactBits").orElse(false));
  }

  /** The parameters that users pass. */
  List<Parameter> parameters() {
    return all.stream().filter(each -> each.kind() != Parameter.Kind.CONTEXT).toList();
  }

  /** The fewest arguments of an overload: any last parameters with defaults may be left out. */
  int fewestArguments() {
    List<Parameter> parameters = parameters();
    int count = parameters.size();
    while (count > 0 && parameters.get(count - 1).defaultValue() != null) {
      count--;
    }
    return count;
  }

  boolean returnsMany() {
    return method.getReturnType().toString().startsWith("java.util.List");
  }

  /** What its Javadoc lacks. */
  List<String> undocumented() {
    List<String> missing = new ArrayList<>();
    if (javadoc.description().isEmpty()) {
      missing.add("a description");
    }
    parameters().stream()
        .filter(parameter -> !javadoc.parameters().containsKey(parameter.name()))
        .forEach(parameter -> missing.add("@param " + parameter.name()));
    List.of("@return", "@throws").stream().filter(tag -> !javadoc.has(tag)).forEach(missing::add);
    return missing;
  }
}
