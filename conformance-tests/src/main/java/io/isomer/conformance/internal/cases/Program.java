package io.isomer.conformance.internal.cases;

import java.util.Map;

/**
 * What a case runs.
 *
 * @param lets named calls, which run first, in order
 * @param call the call under test
 */
public record Program(Map<String, Call> lets, Call call) {
  public static Program of(Call call) {
    return new Program(Map.of(), call);
  }
}
