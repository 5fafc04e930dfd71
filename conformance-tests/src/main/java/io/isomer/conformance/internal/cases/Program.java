package io.isomer.conformance.internal.cases;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * What a case runs.
 *
 * @param lets named calls, which run first, in order
 * @param call the call under test
 * @param files the tensor files that the case names, expected values included
 */
public record Program(Map<String, Call> lets, Call call, List<Path> files) {
  public static Program of(Call call) {
    return new Program(Map.of(), call, List.of());
  }
}
