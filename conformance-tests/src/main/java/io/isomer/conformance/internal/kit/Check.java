package io.isomer.conformance.internal.kit;

import io.isomer.Scope;
import io.isomer.conformance.internal.cases.Case;
import io.isomer.conformance.internal.cases.Outcome;
import io.isomer.conformance.internal.run.CaseRunner;
import io.isomer.conformance.internal.run.KnownFailures;
import io.isomer.conformance.internal.run.Mode;
import io.isomer.conformance.internal.run.Result;
import io.isomer.conformance.internal.run.Status;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * One test of the kit.
 *
 * @param id what known-failures patterns match
 * @param group its operation, or the topic of a check that is not a case
 * @param rules the rules of the specification that it checks
 * @param body the test itself
 */
public record Check(String id, String group, List<String> rules, Function<Subject, Ending> body) {
  /** How a check ended, and why. */
  public record Ending(Status status, String message) {}

  static Check of(Case testCase) {
    return new Check(
        testCase.id(),
        testCase.op(),
        testCase.rules(),
        subject -> {
          Result result = new CaseRunner(subject.backend()).check(testCase);
          if (!result.passed() || !subject.compiles()) {
            return new Ending(result.status(), result.message());
          }
          Result compiled = new CaseRunner(subject.backend(), Mode.COMPILED).check(testCase);
          return new Ending(
              compiled.status(), compiled.passed() ? "" : "compiled: " + compiled.message());
        });
  }

  /** A check that asserts, inside a scope. It is named {@code topic/what}, and rules are spaced. */
  static Check of(String name, String rules, Consumer<Subject> assertions) {
    return of(
        KnownFailures.KIT_PREFIX + name,
        KnownFailures.KIT_PREFIX + name.substring(0, name.indexOf('/')),
        rules,
        assertions);
  }

  static Check of(String id, String group, String rules, Consumer<Subject> assertions) {
    return new Check(
        id,
        group,
        List.of(rules.split(" ")),
        subject -> {
          Scope scope = subject.backend().scope();
          try (scope) {
            assertions.accept(subject);
          }
          return new Ending(Status.PASSED, "");
        });
  }

  /** Runs it. It also fails if it leaves the engine holding more storage than before. */
  public Ending run(Subject subject) {
    int before = subject.engine().liveStorages();
    Ending ending;
    try {
      ending = body.apply(subject);
    } catch (AssertionError e) {
      // An assertion that a call is refused wraps whatever else the call throws.
      boolean gap = e.getCause() instanceof UnsupportedOperationException;
      return new Ending(gap ? Status.UNSUPPORTED : Status.FAILED, String.valueOf(e.getMessage()));
    } catch (RuntimeException | Error e) {
      Outcome outcome = Outcome.thrown(e, false);
      return new Ending(
          outcome.kind() == Outcome.Kind.UNSUPPORTED ? Status.UNSUPPORTED : Status.CRASHED,
          outcome.toString());
    }
    int left = subject.engine().liveStorages() - before;
    return left > 0 && ending.status() == Status.PASSED
        ? new Ending(Status.FAILED, left + " storages were never released")
        : ending;
  }
}
