package io.isomer.codegen;

import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import javax.lang.model.AnnotatedConstruct;
import javax.lang.model.element.AnnotationMirror;

/** Reads annotations by their simple names, since they are declared in the code being compiled. */
final class Mirrors {
  private Mirrors() {}

  private static Stream<? extends AnnotationMirror> named(AnnotatedConstruct on, String name) {
    return on.getAnnotationMirrors().stream()
        .filter(
            mirror -> mirror.getAnnotationType().asElement().getSimpleName().contentEquals(name));
  }

  static boolean has(AnnotatedConstruct on, String annotation) {
    return named(on, annotation).findAny().isPresent();
  }

  /** The value of a member, if it is written out. */
  static Optional<Object> value(AnnotatedConstruct on, String annotation, String member) {
    return named(on, annotation)
        .flatMap(mirror -> mirror.getElementValues().entrySet().stream())
        .filter(entry -> entry.getKey().getSimpleName().contentEquals(member))
        .map(entry -> entry.getValue().getValue())
        .findFirst();
  }

  /** Keras's spelling of a Java name. */
  static String snakeCase(String name) {
    return name.replaceAll("[A-Z]|3d", "_$0").toLowerCase(Locale.ROOT);
  }
}
