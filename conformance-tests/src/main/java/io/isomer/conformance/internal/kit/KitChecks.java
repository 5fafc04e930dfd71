package io.isomer.conformance.internal.kit;

import io.isomer.conformance.internal.cases.Case;
import io.isomer.conformance.internal.data.Text;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Lists the tests of the kit. */
public final class KitChecks {
  private KitChecks() {}

  /** One check for each of these cases, then those that values cannot show. */
  public static List<Check> all(List<Case> cases) {
    return Stream.of(
            cases.stream().map(Check::of).toList(),
            FiniteDifferences.all(),
            TrainingChecks.all(),
            CompileChecks.all(),
            FusionChecks.all(),
            ControlChecks.all(),
            MappingChecks.all(),
            PropertyChecks.all(),
            JavaDataChecks.all(),
            LifetimeChecks.all(),
            DeviceChecks.all(),
            ThreadChecks.all(),
            List.of(AssignmentCheck.check(), LeakCheck.check()))
        .flatMap(List::stream)
        .toList();
  }

  /** The checks of the groups that are named between commas, or all if none is. */
  public static List<Check> inGroups(List<Check> checks, String names) {
    if (names.isBlank()) {
      return checks;
    }
    Set<String> wanted = Set.copyOf(List.of(names.strip().split("\\s*,\\s*")));
    List<String> groups = checks.stream().map(Check::group).distinct().toList();
    for (String name : wanted) {
      if (!groups.contains(name)) {
        throw new IllegalArgumentException("isomer.op: " + Text.unknown("operation", name, groups));
      }
    }
    return checks.stream().filter(check -> wanted.contains(check.group())).toList();
  }
}
