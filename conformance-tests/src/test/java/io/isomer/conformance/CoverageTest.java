package io.isomer.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.isomer.Backend;
import io.isomer.Backends;
import io.isomer.ControlOps;
import io.isomer.FftOps;
import io.isomer.GradientOps;
import io.isomer.ImageOps;
import io.isomer.LinalgOps;
import io.isomer.OpRegistry;
import io.isomer.RandomOps;
import io.isomer.conformance.internal.cases.Call;
import io.isomer.conformance.internal.cases.Case;
import io.isomer.conformance.internal.cases.CaseReader;
import io.isomer.conformance.internal.cases.CaseWriter;
import io.isomer.conformance.internal.cases.Expectation;
import io.isomer.conformance.internal.kit.Check;
import io.isomer.conformance.internal.kit.ForwardingEngine;
import io.isomer.conformance.internal.kit.KitChecks;
import io.isomer.conformance.internal.ops.Draw;
import io.isomer.conformance.internal.ops.OpSpec;
import io.isomer.conformance.internal.ops.Operations;
import io.isomer.conformance.internal.run.CaseRunner;
import io.isomer.spi.Engine;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Nothing in the API or the specification can be left out of the suite unnoticed. */
class CoverageTest {
  private static final List<Case> CASES = CaseReader.builtIn();

  /** The transforms take functions, and so have checks in place of rows. */
  private static Stream<Method> operationMethods() {
    return Stream.of(Backend.class, RandomOps.class, LinalgOps.class, FftOps.class, ImageOps.class)
        .flatMap(type -> Arrays.stream(type.getMethods()))
        .filter(
            method ->
                method.getDeclaringClass() != Backend.class
                    && method.getDeclaringClass() != ControlOps.class
                    && !method.getName().equals("fromBytes"))
        .filter(
            method ->
                method.getDeclaringClass() != GradientOps.class
                    || method.getName().equals("stopGradient"));
  }

  @Test
  void theTableHasEveryOperationOfBackendAndNoOther() {
    Stream<String> names =
        operationMethods()
            .map(
                method ->
                    (method.getDeclaringClass() == RandomOps.class
                            ? "random."
                            : method.getDeclaringClass() == ImageOps.class ? "image." : "")
                        + method.getName().replaceAll("[A-Z]|3d", "_$0").toLowerCase(Locale.ROOT))
            .distinct();

    assertThat(Operations.names()).containsExactlyInAnyOrderElementsOf(names.toList());
  }

  @Test
  void theTableHasARowForEveryOperationOfTheRegistry() {
    // The kit uploads its numeric inputs with from_bytes, which a case cannot spell.
    assertThat(OpRegistry.names().stream().filter(name -> !name.equals("from_bytes")))
        .containsExactlyInAnyOrderElementsOf(Operations.names());
  }

  @Test
  void theFuzzerReachesEveryOperationAndMostOfItsCallsAreValid() {
    Set<Method> reached = new HashSet<>();
    try (Backend reference = Backends.load("reference")) {
      Backend spy =
          (Backend)
              Proxy.newProxyInstance(
                  getClass().getClassLoader(),
                  new Class<?>[] {Backend.class},
                  (proxy, method, arguments) -> {
                    reached.add(method);
                    try {
                      return method.invoke(reference, arguments);
                    } catch (InvocationTargetException e) {
                      throw e.getCause();
                    }
                  });
      for (OpSpec spec : Operations.all()) {
        long valid =
            IntStream.range(0, 100)
                .mapToObj(seed -> CaseWriter.of("drawn", new Call(spec, spec.draw(new Draw(seed)))))
                .filter(drawn -> new CaseRunner(spy).run(drawn).returned())
                .count();
        assertThat(valid).as("valid calls of %s in 100", spec.name()).isGreaterThan(30);
      }
    }
    // The fullest overloads.
    Map<String, Integer> arity =
        operationMethods()
            .filter(method -> method.getDeclaringClass().isAssignableFrom(Backend.class))
            .collect(Collectors.toMap(Method::getName, Method::getParameterCount, Math::max));
    assertThat(
            reached.stream()
                .filter(
                    method ->
                        arity.getOrDefault(method.getName(), -1) == method.getParameterCount())
                .map(Method::getName))
        .containsAll(arity.keySet());
  }

  /**
   * The backends share the composed operations, so only an oracle's values can find a fault in one.
   */
  @Test
  void everyOperationHasFifteenCasesWithValues() {
    Map<String, Long> counts =
        CASES.stream()
            .filter(each -> each.expectation().outcome().returned())
            .collect(Collectors.groupingBy(Case::op, Collectors.counting()));

    assertThat(Operations.names()).filteredOn(op -> counts.getOrDefault(op, 0L) < 15).isEmpty();
  }

  @Test
  void everyTestNamesARuleAndEveryRuleHasATest() throws IOException {
    List<Check> checks = KitChecks.all(CASES);
    List<String> rules =
        Pattern.compile("^- \\*\\*([A-Z]+-\\d+)\\*\\*", Pattern.MULTILINE)
            .matcher(Files.readString(Path.of("../docs/specification.md")))
            .results()
            .map(match -> match.group(1))
            .toList();

    assertThat(checks.stream().filter(check -> check.rules().isEmpty()).map(Check::id)).isEmpty();
    assertThat(checks.stream().flatMap(check -> check.rules().stream()).distinct())
        .containsExactlyInAnyOrderElementsOf(rules);
  }

  @Test
  void theSuiteLeavesNextToNothingUnchecked() {
    Map<String, List<Expectation>> byOperation =
        CASES.stream()
            .collect(
                Collectors.groupingBy(
                    Case::op, Collectors.mapping(Case::expectation, Collectors.toList())));
    byOperation.forEach(
        (op, all) ->
            assertThat(all.stream().mapToLong(Expectation::unchecked).sum())
                .as(op)
                .isLessThanOrEqualTo(all.stream().mapToLong(Expectation::elements).sum() / 50));
  }

  @Test
  void theKitCanRunSomeGroupsAlone() {
    List<Check> all = KitChecks.all(CASES);
    assertThat(KitChecks.inGroups(all, "sum, kit/threads").stream().map(Check::group).distinct())
        .containsExactly("sum", "kit/threads");
    assertThatThrownBy(() -> KitChecks.inGroups(all, "summ"))
        .hasMessageContaining("did you mean \"sum\"");
  }

  @Test
  void theKitsWrapperForwardsEveryMethodOfAnEngine() {
    assertThat(Arrays.stream(ForwardingEngine.class.getDeclaredMethods()).map(Method::getName))
        .containsAll(
            Arrays.stream(Engine.class.getDeclaredMethods()).map(Method::getName).toList());
  }
}
