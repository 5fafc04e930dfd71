package io.isomer.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/**
 * Keeps released/surface.txt equal to all that callers can name. So a change that no tool takes for
 * a break, such as an overload that makes a call ambiguous, still shows in a diff.
 */
class PublicSurfaceTest {
  private static final Path LISTING = Path.of("../released/surface.txt");
  private static final List<String> MODULES =
      List.of(
          "backend-api",
          "backend-reference",
          "backend-tensorflow",
          "tensor-files",
          "conformance-tests",
          "cli");

  @Test
  void theListingIsCurrent() throws Exception {
    List<String> lines = new ArrayList<>();
    for (String module : MODULES) {
      for (String name : classNames(Path.of("..", module, "src/main/java"))) {
        describe(Class.forName(name, false, getClass().getClassLoader()), lines);
      }
    }
    for (Class<?> command : IsomerCommand.class.getAnnotation(Command.class).subcommands()) {
      CommandSpec spec = new CommandLine(command).getCommandSpec();
      lines.add("isomer " + spec.name());
      spec.args().stream().map(PublicSurfaceTest::describe).sorted().forEach(lines::add);
    }
    if (System.getProperty("isomer.updateDocs") != null) {
      Files.write(LISTING, lines);
    }
    assertThat(lines)
        .as("run with -Disomer.updateDocs, and read the diff")
        .containsExactlyElementsOf(Files.readAllLines(LISTING));
  }

  private static List<String> classNames(Path sources) throws IOException {
    try (Stream<Path> files = Files.walk(sources)) {
      return files
          .map(file -> sources.relativize(file).toString().replace(File.separatorChar, '.'))
          .filter(
              name -> name.endsWith(".java") && !name.contains("-") && !name.contains(".internal."))
          .map(name -> name.substring(0, name.lastIndexOf('.')))
          .sorted()
          .toList();
    }
  }

  private static void describe(Class<?> type, List<String> lines) {
    if (!isVisible(type.getModifiers())) {
      return;
    }
    String supertypes =
        Stream.concat(
                Stream.ofNullable(type.getGenericSuperclass()),
                Arrays.stream(type.getGenericInterfaces()))
            .map(java.lang.reflect.Type::getTypeName)
            .collect(Collectors.joining(", "));
    // Later JDKs put "sealed" into the generic string; the permitted types say it on all.
    lines.add(
        (type.toGenericString().replaceAll("(non-)?sealed ", "")
                + " : "
                + supertypes
                + (type.isSealed()
                    ? " permits " + Arrays.toString(type.getPermittedSubclasses())
                    : ""))
            .strip());
    Stream.of(type.getDeclaredFields(), type.getDeclaredConstructors(), type.getDeclaredMethods())
        .<Member>flatMap(Arrays::stream)
        .filter(member -> isVisible(member.getModifiers()) && !member.isSynthetic())
        .map(
            member ->
                member instanceof Field field
                    ? field.toGenericString()
                    : ((Executable) member).toGenericString())
        .map(
            text ->
                "  "
                    + text.replace(type.getName() + ".", "")
                        .replaceAll("^public |\\b(java\\.(lang|util)|io\\.isomer)\\.", ""))
        .sorted()
        .forEach(lines::add);
    Arrays.stream(type.getDeclaredClasses())
        .sorted(Comparator.comparing(Class::getName))
        .forEach(nested -> describe(nested, lines));
  }

  private static String describe(ArgSpec argument) {
    return "  "
        + (argument instanceof OptionSpec option
            ? String.join(", ", option.names())
            : argument.paramLabel())
        + " : "
        + argument.type().getSimpleName()
        + (argument.required() ? ", required" : "");
  }

  private static boolean isVisible(int modifiers) {
    return Modifier.isPublic(modifiers) || Modifier.isProtected(modifiers);
  }
}
