package io.isomer.conformance.internal.kit;

import io.isomer.conformance.internal.cases.Case;
import java.util.List;
import java.util.stream.Stream;

/** Lists the tests of the kit. */
public final class Checks {
  private Checks() {}

  /** One check for each of these cases, then those that values cannot show. */
  public static List<Check> all(List<Case> cases) {
    return Stream.of(
            cases.stream().map(Check::of).toList(),
            PropertyChecks.all(),
            JavaDataChecks.all(),
            LifetimeChecks.all(),
            DeviceChecks.all(),
            ThreadChecks.all(),
            List.of(LeakCheck.check()))
        .flatMap(List::stream)
        .toList();
  }
}
