package io.isomer.codegen;

import java.util.List;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.TypeMirror;
import org.jspecify.annotations.Nullable;

/**
 * A parameter of an operation's definition.
 *
 * @param name its Java name
 * @param kind how users pass it
 * @param type its type in the fullest public method, without annotations
 * @param nullable whether it takes null
 * @param varargs whether it is a last parameter that takes any number of arguments
 * @param defaultValue the Java expression that stands for it when it is left out
 */
record Parameter(
    String name,
    Kind kind,
    String type,
    boolean nullable,
    boolean varargs,
    @Nullable String defaultValue) {

  /** What a definition's parameter becomes in the public methods. */
  enum Kind {
    /** The {@code OpContext}, which users do not pass. */
    CONTEXT,
    /** A {@code Value}: a {@code Tensor}. */
    TENSOR,
    /** A list or array of {@code Value}s: one of {@code Tensor}s. */
    TENSORS,
    /** An {@code Input}: an {@code Operand}, a {@code Tensor} or a {@code Number}. */
    OPERAND,
    /** A {@code @Dims long[]}: a {@code Shape}. */
    DIMS,
    /** The same with {@code varargs}: as a last argument, {@code long...} too. */
    DIMS_OR_VARARGS,
    /** A {@code @OneOrMany} array: that, or one element. */
    ONE_OR_MANY,
    PLAIN
  }

  /**
   * One way to pass a parameter.
   *
   * @param declaration as it stands in an overload's signature
   * @param argument how that overload passes it to the fullest method
   */
  record Form(String declaration, String argument) {}

  static Parameter of(VariableElement element, boolean varargs) {
    TypeMirror mirror = element.asType();
    String type =
        mirror
            .toString()
            .replaceAll("\\s*@[\\w.]+\\s*", "")
            .replace("...", "[]")
            .replaceAll(
                "\\b(java\\.(lang|util)|org\\.tensorflow\\.ndarray|io\\.isomer(\\.internal\\.\\w+)?)\\.(?=[A-Z])",
                "");
    Kind kind =
        switch (type) {
          case "OpContext" -> Kind.CONTEXT;
          case "Value" -> Kind.TENSOR;
          case "List<Value>", "Value[]" -> Kind.TENSORS;
          case "Input" -> Kind.OPERAND;
          default ->
              Mirrors.has(element, "Dims")
                  ? Mirrors.value(element, "Dims", "varargs").orElse(false).equals(true)
                      ? Kind.DIMS_OR_VARARGS
                      : Kind.DIMS
                  : Mirrors.has(element, "OneOrMany") ? Kind.ONE_OR_MANY : Kind.PLAIN;
        };
    return new Parameter(
        element.getSimpleName().toString(),
        kind,
        switch (kind) {
          case OPERAND -> "Operand";
          case DIMS, DIMS_OR_VARARGS -> "Shape";
          default -> type.replaceAll("\\bValue\\b", "Tensor");
        },
        Mirrors.has(mirror, "Nullable"),
        varargs,
        Mirrors.value(element, "Default", "value").map(Object::toString).orElse(null));
  }

  /** The form of the fullest method. */
  Form plain() {
    String shown = varargs ? type.replace("[]", "...") : type;
    // A type annotation stands before the brackets, or else before the simple name.
    String annotated =
        !nullable
            ? shown
            : type.endsWith("[]")
                ? shown.replaceFirst("(\\[]|\\.\\.\\.)$", " @Nullable $1")
                : shown.replaceFirst("^((?:[a-z]\\w*\\.)*)", "$1@Nullable ");
    return new Form(annotated + " " + name, name);
  }

  /** Its forms, but for those of an operand, which depend on the other operands. */
  List<Form> forms(boolean isLast) {
    if (kind == Kind.ONE_OR_MANY) {
      return List.of(
          plain(), new Form(type.replace("[]", " ") + name, "new " + type + " {" + name + "}"));
    }
    if (isLast && (type.equals("Integer") || type.equals("Long"))) {
      // Java would not box an int as a Long.
      String primitive = type.equals("Long") ? "long " : "int ";
      return List.of(plain(), new Form(primitive + name, type + ".valueOf(" + name + ")"));
    }
    return kind == Kind.DIMS_OR_VARARGS && isLast
        ? List.of(plain(), new Form("long... " + name, "Calls.shape(" + name + ")"))
        : List.of(plain());
  }

  /** Its default, as an argument of the fullest method. */
  String defaultArgument() {
    String value = String.valueOf(defaultValue);
    if (value.equals("null")) {
      return "(" + type + ") null";
    }
    if (kind == Kind.OPERAND) {
      return "Literal.of(" + value + ")";
    }
    return value.startsWith("{") ? "new " + type + " " + value : value;
  }

  /** It as it was given, checked for null. */
  String checked() {
    return "Calls.required(" + name + ", \"" + Mirrors.snakeCase(name) + "\")";
  }

  /** How the fullest method hands it to the definition. */
  String forDefinition() {
    String arguments = "(" + name + ", \"" + Mirrors.snakeCase(name) + "\")";
    String converted =
        switch (kind) {
          case CONTEXT -> "context";
          case TENSOR -> "context.use" + arguments;
          case TENSORS -> "Calls.values(context, " + arguments.substring(1);
          case OPERAND -> "Calls.input(context, " + arguments.substring(1);
          case DIMS, DIMS_OR_VARARGS -> "Calls.dims" + arguments;
          case ONE_OR_MANY, PLAIN -> nullable || type.matches("[a-z]+") ? name : checked();
        };
    return nullable && !converted.equals(name)
        ? name + " == null ? null : " + converted
        : converted;
  }
}
