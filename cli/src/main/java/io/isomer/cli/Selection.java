package io.isomer.cli;

import io.isomer.conformance.internal.ops.OpSpec;
import io.isomer.conformance.internal.ops.Operations;
import io.isomer.conformance.internal.run.KnownFailures;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The {@code --op} and {@code --known-failures} options. */
final class Selection {
  @Option(
      names = "--op",
      paramLabel = "NAME",
      split = ",",
      description = "Only this operation, such as layer_normalization; repeatable.")
  List<String> names = new ArrayList<>();

  @Option(
      names = "--known-failures",
      paramLabel = "FILE",
      description = "What is expected to fail.")
  @Nullable Path knownFailures;

  boolean isPartial() {
    return !names.isEmpty();
  }

  Set<String> operationNames() {
    return operations().stream().map(OpSpec::name).collect(Collectors.toSet());
  }

  /** The kit's rows, whose generators and bounds the fuzzer needs. */
  List<OpSpec> operations() {
    return isPartial()
        ? names.stream().distinct().map(Operations::named).toList()
        : Operations.all();
  }

  KnownFailures known() {
    return knownFailures == null ? KnownFailures.none() : KnownFailures.read(knownFailures);
  }

  /** The files that these options and the finder's read. */
  Set<Path> inputs(BackendFinder finder) {
    return Stream.concat(Stream.ofNullable(knownFailures), finder.jars.stream())
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }
}
