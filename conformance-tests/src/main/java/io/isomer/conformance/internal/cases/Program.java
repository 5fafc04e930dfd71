package io.isomer.conformance.internal.cases;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a case runs.
 *
 * @param lets named calls, which run first, in order
 * @param call the call under test
 * @param files the tensor files that the case names, expected values included
 * @param grad the gradients that it asks for, if any
 */
public record Program(Map<String, Call> lets, Call call, List<Path> files, @Nullable Grad grad) {
  public static Program of(Call call) {
    return new Program(Map.of(), call, List.of(), null);
  }
}
