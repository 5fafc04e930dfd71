package io.isomer.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import io.isomer.Backend;
import io.isomer.Backends;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HarnessTest {
  @ParameterizedTest
  @ValueSource(strings = {"reference", "tensorflow"})
  @EnabledOnOs(OS.LINUX)
  void aShortSoakEndsWithNothingLive(String backend) throws Exception {
    try (Backend k = Backends.load(backend)) {
      Soak.Outcome outcome = Soak.run(k, Duration.ofSeconds(2), 8);
      assertThat(outcome.rounds()).isPositive();
      assertThat(outcome.liveTensors()).isZero();
      assertThat(outcome.liveBytes()).isZero();
    }
  }

  @Test
  void everyUnitOfWorkReleasesItsResult() throws Exception {
    try (Backend k = Backends.load("reference")) {
      for (Work work : EnumSet.complementOf(EnumSet.of(Work.START, Work.MATMUL, Work.CONV))) {
        List<AutoCloseable> inputs = new ArrayList<>();
        Supplier<Object> unit =
            new IsomerLibrary(k).prepare(work, work == Work.DIGITS ? 2 : 2048, inputs::add);
        long before = k.memory().liveTensors();
        unit.get();
        assertThat(k.memory().liveTensors()).as(work.title).isEqualTo(before);
        inputs.get(0).close();
      }
    }
  }

  @Test
  void aRatioIsOfMedians() {
    Row row = new Row(Work.ARANGE, Row.LARGE);
    Results results = new Results();
    List.of(1e6, 5e6, 90e6).forEach(time -> results.add("tensorflow", row, time));
    Map.of("reference", 7e6, "tf-java+unpooled", 10e6, "tf-java+pooled", 2e6)
        .forEach((column, time) -> results.add(column, row, time));
    assertThat(Tables.of(results, List.of(row), "", true))
        .contains("| large arange | 10 ms | 2 ms | 0.5 | 2.5 | 0.7 | 3.5 |");
  }
}
