package io.isomer.conformance;

import io.isomer.conformance.internal.cases.CaseReader;
import io.isomer.conformance.internal.kit.Check;
import io.isomer.conformance.internal.kit.KitChecks;
import io.isomer.conformance.internal.kit.Subject;
import io.isomer.conformance.internal.run.KnownFailures;
import io.isomer.spi.Engine;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.DynamicContainer;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * The whole conformance suite, as JUnit 5 tests of one engine.
 *
 * <pre>{@code
 * class MyEngineTest extends BackendConformance {
 *   protected Engine<?> createEngine() {
 *     return new MyEngine();
 *   }
 * }
 * }</pre>
 *
 * <p>There is one test for each case, grouped by operation, and then the checks that values cannot
 * show: sharing, lifetimes, leaks and threads. If the engine compiles, each case also runs
 * compiled. An unsupported operation fails its tests. The system property {@code isomer.op} picks
 * some groups, as in {@code -Disomer.op=sum,kit/threads}.
 */
public abstract class BackendConformance {
  // Given a source that is not a method, Surefire names a test by its id and its group.
  private static final URI SUITE = URI.create("classpath:/io/isomer/conformance/cases");

  /** For subclasses. */
  protected BackendConformance() {}

  /** A new engine. It is asked for more than once, and the kit closes each. */
  protected abstract Engine<?> createEngine();

  /** The device to test, or null for the engine's default. */
  protected @Nullable String device() {
    return null;
  }

  /**
   * The file that lists what is expected to fail, or null for none. Such tests are reported as
   * skipped, with their reason; an entry that passes, or matches nothing, fails the run.
   */
  protected @Nullable Path knownFailures() {
    return null;
  }

  @TestFactory
  final Stream<DynamicNode> conformance() {
    Path file = knownFailures();
    KnownFailures known = file == null ? KnownFailures.none() : KnownFailures.read(file);
    String only = System.getProperty("isomer.op", "");
    List<Check> checks = KitChecks.inGroups(KitChecks.all(CaseReader.builtIn()), only);
    Subject subject = new Subject(this::createEngine, device());
    KnownFailures.Ledger ledger = known.forBackend(subject.backend().name());
    Map<String, List<DynamicTest>> groups = new LinkedHashMap<>();

    AtomicInteger waiting = new AtomicInteger(checks.size());
    for (Check check : checks) {
      groups
          .computeIfAbsent(check.group(), group -> new ArrayList<>())
          .add(
              DynamicTest.dynamicTest(
                  check.id(),
                  SUITE,
                  () -> {
                    Check.Ending ending = check.run(subject);
                    waiting.decrementAndGet();
                    report(check, ledger.judge(check.id(), ending.status(), ending.message()));
                  }));
    }
    List<DynamicNode> nodes = new ArrayList<>();
    groups.forEach((group, tests) -> nodes.add(DynamicContainer.dynamicContainer(group, tests)));
    if (file != null) {
      nodes.add(
          DynamicTest.dynamicTest(
              "every known failure matches a test",
              () -> {
                Assumptions.assumeTrue(
                    waiting.get() == 0 && only.isBlank(), "only some of the tests were run");
                Assertions.assertEquals(List.of(), ledger.staleEntries());
              }));
    }
    return nodes.stream().onClose(subject::close);
  }

  private static void report(Check check, KnownFailures.Verdict verdict) {
    if (verdict.failsRun()) {
      Assertions.fail(check.id() + " " + check.rules() + "\n" + verdict.message());
    }
    Assumptions.assumeTrue(
        verdict.kind() == KnownFailures.Verdict.Kind.PASSED, "known failure: " + verdict.message());
  }
}
