package io.isomer.conformance.internal.run;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PatternIndexTest {
  @Test
  void itFindsWhatTryingEveryPatternFinds() {
    SplittableRandom random = new SplittableRandom(1);
    Function<String, String> word =
        letters ->
            random
                .ints(random.nextInt(6), 0, letters.length())
                .mapToObj(i -> letters.substring(i, i + 1))
                .collect(Collectors.joining());
    List<String> patterns = Stream.generate(() -> word.apply("ab[*?")).limit(300).toList();
    PatternIndex index = new PatternIndex(patterns);
    for (int trial = 0; trial < 300; trial++) {
      String id = word.apply("ab[");
      assertThat(index.matching(id).toArray())
          .as(id)
          .containsExactly(
              IntStream.range(0, patterns.size())
                  .filter(
                      i ->
                          id.matches(
                              patterns
                                  .get(i)
                                  .replace("[", "\\[")
                                  .replace('?', '.')
                                  .replace("*", ".*")))
                  .toArray());
    }
  }
}
