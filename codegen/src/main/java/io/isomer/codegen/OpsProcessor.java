package io.isomer.codegen;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import javax.annotation.processing.AbstractProcessor;
import javax.annotation.processing.RoundEnvironment;
import javax.annotation.processing.SupportedAnnotationTypes;
import javax.lang.model.SourceVersion;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.util.ElementFilter;
import javax.lang.model.util.Elements;
import javax.tools.Diagnostic;

/** Writes a public interface for each family, from the methods that are marked {@code @Op}. */
@SupportedAnnotationTypes("io.isomer.internal.ops.Op")
public final class OpsProcessor extends AbstractProcessor {
  /** For the compiler. */
  public OpsProcessor() {}

  @Override
  public SourceVersion getSupportedSourceVersion() {
    return SourceVersion.latestSupported();
  }

  @Override
  public boolean process(Set<? extends TypeElement> annotations, RoundEnvironment round) {
    Elements elements = processingEnv.getElementUtils();
    Map<VariableElement, List<Definition>> families = new LinkedHashMap<>();
    for (TypeElement annotation : annotations) {
      ElementFilter.methodsIn(round.getElementsAnnotatedWith(annotation)).stream()
          .sorted(Comparator.comparing(method -> String.valueOf(method.getEnclosingElement())))
          .forEach(method -> collect(method, families));
    }
    families.forEach(
        (family, definitions) -> {
          String name = Mirrors.value(family, "Interface", "name").orElseThrow().toString();
          write(
              "io.isomer." + name,
              InterfaceWriter.source(name, elements.getDocComment(family), definitions));
        });
    if (!families.isEmpty()) {
      TypeElement adapters = elements.getTypeElement("io.isomer.internal.ops.KerasAdapters");
      write("io.isomer.OpTable", TableWriter.source(families, adapters, elements));
    }
    return false;
  }

  private void collect(ExecutableElement method, Map<VariableElement, List<Definition>> families) {
    if (!(Mirrors.value(Objects.requireNonNull(method.getEnclosingElement()), "Ops", "value")
            .orElse(null)
        instanceof VariableElement family)) {
      error(method, "the class of an operation must name its family with @Ops");
      return;
    }
    Definition op = Definition.of(method, family, processingEnv.getElementUtils());
    if (!op.undocumented().isEmpty()) {
      error(
          method, "the Javadoc of " + op.name() + " lacks " + String.join(", ", op.undocumented()));
    }
    families.computeIfAbsent(family, unused -> new ArrayList<>()).add(op);
  }

  private void error(Element element, String message) {
    processingEnv.getMessager().printMessage(Diagnostic.Kind.ERROR, message, element);
  }

  private void write(String type, String source) {
    try (Writer writer = processingEnv.getFiler().createSourceFile(type).openWriter()) {
      writer.write(source);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
