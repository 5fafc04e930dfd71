package io.isomer.conformance.internal.run;

import io.isomer.conformance.internal.data.Glob;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds the patterns that match an id without trying them all, by a run of plain text in each. */
final class PatternIndex {
  private final List<Glob> globs;
  private final Map<String, List<Integer>> whole = new HashMap<>();
  private final Map<String, List<Integer>> byFragment = new HashMap<>();
  private final Set<Integer> fragmentLengths = new TreeSet<>();

  PatternIndex(List<String> patterns) {
    globs = patterns.stream().map(Glob::of).toList();
    for (int i = 0; i < patterns.size(); i++) {
      List<String> fragments = List.of(patterns.get(i).split("[*?]", -1));
      if (fragments.size() == 1) {
        whole.computeIfAbsent(patterns.get(i), unused -> new ArrayList<>()).add(i);
        continue;
      }
      // The fragment that the fewest others have, since many patterns may share their longest.
      String key =
          Collections.min(
              fragments,
              Comparator.comparing(String::isEmpty)
                  .thenComparingInt(
                      (String fragment) -> byFragment.getOrDefault(fragment, List.of()).size())
                  .thenComparingInt(fragment -> -fragment.length()));
      byFragment.computeIfAbsent(key, unused -> new ArrayList<>()).add(i);
      fragmentLengths.add(key.length());
    }
  }

  /** The positions of the patterns that match, ascending. */
  IntStream matching(String id) {
    Set<String> fragments = new HashSet<>();
    for (int length : fragmentLengths) {
      for (int start = 0; start + length <= id.length(); start++) {
        fragments.add(id.substring(start, start + length));
      }
    }
    return Stream.concat(
            whole.getOrDefault(id, List.of()).stream(),
            fragments.stream()
                .flatMap(fragment -> byFragment.getOrDefault(fragment, List.of()).stream())
                .filter(i -> globs.get(i).test(id)))
        .mapToInt(i -> i)
        .sorted();
  }
}
