package io.isomer.conformance.internal.fuzz;

import io.isomer.Backend;
import io.isomer.DType;
import io.isomer.conformance.internal.cases.Call;
import io.isomer.conformance.internal.cases.Case;
import io.isomer.conformance.internal.cases.CaseWriter;
import io.isomer.conformance.internal.cases.Expectation;
import io.isomer.conformance.internal.cases.Outcome;
import io.isomer.conformance.internal.data.HostTensor;
import io.isomer.conformance.internal.data.Tolerance;
import io.isomer.conformance.internal.ops.Draw;
import io.isomer.conformance.internal.ops.OpSpec;
import io.isomer.conformance.internal.ops.Operations;
import io.isomer.conformance.internal.run.CaseRunner;
import io.isomer.conformance.internal.run.Mode;
import io.isomer.conformance.internal.run.Result;
import io.isomer.conformance.internal.run.Status;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BinaryOperator;
import java.util.function.LongConsumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Runs seeded random programs on several backends, and shrinks each disagreement to a case.
 *
 * <p>Every step gives all backends the same bits, so that errors never build up between them. Half
 * the steps that have gradients are followed by those.
 *
 * <p>With compilation, every backend compiles each step, and is compared with the first one's eager
 * code. Each chain of steps is then compiled whole, and must give the bits of that backend's own
 * eager code.
 */
public final class Fuzzer {
  private static final int MAX_STEPS = 4;

  private final List<Backend> backends;
  private final List<OpSpec> operations;
  private final Mode mode;

  /** The backend named "reference", or else the first, gives the expected values. */
  public Fuzzer(List<Backend> backends) {
    this(backends, Operations.all());
  }

  /** A fuzzer for only some of the operations. */
  public Fuzzer(List<Backend> backends, List<OpSpec> operations) {
    this(backends, operations, Mode.EAGER);
  }

  /** Unless the mode is eager, the first backend takes two positions: eager, and compiled. */
  public Fuzzer(List<Backend> backends, List<OpSpec> operations, Mode mode) {
    if (backends.size() < (mode == Mode.EAGER ? 2 : 1)) {
      throw new IllegalArgumentException(
          "fuzz: needs two backends or devices to compare, but has " + backends.size());
    }
    List<Backend> sorted =
        backends.stream()
            .sorted(Comparator.comparing(backend -> !backend.name().equals("reference")))
            .toList();
    this.backends =
        mode == Mode.EAGER
            ? sorted
            : Stream.concat(Stream.of(sorted.get(0)), sorted.stream()).toList();
    this.mode = mode;
    this.operations = List.copyOf(operations);
  }

  /**
   * A disagreement, shrunk.
   *
   * @param backend the backend that differs
   * @param position its position, as in a {@link Tally}
   * @param program the number of the first program that showed it
   * @param result the failure
   * @param line the case, which {@code check} replays
   */
  public record Find(Backend backend, int position, long program, Result result, String line) {}

  /**
   * What one backend did with one operation and dtype.
   *
   * @param backend its position among the backends, from 0 for the one that gives the expected
   *     values
   * @param steps the steps that were compared
   * @param unsupported the steps that it declined
   * @param unchecked the elements that differed, and that no bound held to their own size
   */
  public record Tally(
      int backend, String op, String dtype, long steps, long unsupported, long unchecked) {
    private Tally plus(Tally other) {
      return new Tally(
          backend,
          op,
          dtype,
          steps + other.steps,
          unsupported + other.unsupported,
          unchecked + other.unchecked);
    }
  }

  /**
   * What a run did and found: one find for each backend, operation, dtype and kind of failure, with
   * unsupported calls last.
   */
  public record Report(long programs, long steps, List<Tally> tallies, List<Find> finds) {
    /** With the report of another run, on backends of the same kinds. */
    public Report plus(Report other) {
      Map<List<Object>, Tally> merged = new LinkedHashMap<>();
      for (List<Tally> own : List.of(tallies, other.tallies)) {
        own.forEach(
            tally ->
                merged.merge(List.of(tally.backend, tally.op, tally.dtype), tally, Tally::plus));
      }
      return new Report(
          programs + other.programs,
          steps + other.steps,
          List.copyOf(merged.values()),
          Stream.concat(finds.stream(), other.finds.stream()).toList());
    }
  }

  /** Runs on every core. The report depends only on the seed and the count. */
  public Report run(long seed, long programs, LongConsumer programsDone) {
    Run run = new Run(seed, programs, programsDone);
    int threads = Runtime.getRuntime().availableProcessors();
    ExecutorService pool = Executors.newFixedThreadPool(threads);
    try {
      IntStream.range(0, threads)
          .mapToObj(i -> CompletableFuture.runAsync(run::work, pool))
          .toList()
          .forEach(CompletableFuture::join);
    } finally {
      run.next.set(programs);
      pool.shutdown();
    }
    List<Tally> tallies =
        run.tallies.values().stream()
            .sorted(
                Comparator.comparing(Tally::op)
                    .thenComparing(Tally::dtype)
                    .thenComparingInt(Tally::backend))
            .toList();
    List<Find> finds =
        run.suspicions.values().stream()
            .sorted(
                Comparator.comparing(
                        (Suspicion suspicion) -> suspicion.result().status() == Status.UNSUPPORTED)
                    .thenComparing(Suspicion.EARLIEST))
            .map(suspicion -> suspicion.shrink(seed))
            .toList();
    return new Report(programs, run.steps.sum(), tallies, finds);
  }

  private static long uncheckedDifferences(Result passed, Outcome got) {
    Expectation expectation = Objects.requireNonNull(passed.testCase().expectation());
    long count = 0;
    for (int result = 0; result < got.tensors().size(); result++) {
      HostTensor wanted = expectation.outcome().tensors().get(result);
      HostTensor actual = got.tensors().get(result);
      count +=
          IntStream.range(0, wanted.size())
              .filter(expectation.tolerance().unchecked(wanted))
              .filter(i -> !Tolerance.EXACT.accepts(wanted, actual, i))
              .count();
    }
    return count;
  }

  private record Cell(String op, String dtype) {}

  private record Signature(int backend, Cell cell, Status status) {
    /** A gap counts once for its operation, so that a partial backend's gaps bury nothing. */
    static Signature of(int backend, Cell cell, Status status) {
      return new Signature(
          backend, status == Status.UNSUPPORTED ? new Cell(cell.op(), "") : cell, status);
    }
  }

  /**
   * A disagreement as it was met; {@code inContext} has earlier steps in place of their results.
   */
  private record Suspicion(
      long program, int step, int backend, Differential pair, Result result, Call inContext) {
    static final Comparator<Suspicion> EARLIEST =
        Comparator.comparingLong(Suspicion::program)
            .thenComparingInt(Suspicion::step)
            .thenComparingInt(Suspicion::backend);

    Find shrink(long seed) {
      Call call = result.testCase().call();
      String id = call.spec().name() + "/fuzz-" + seed + "-" + program + "-" + step + "-" + backend;
      Predicate<Call> fails = candidate -> pair.run(id, candidate).status() == result.status();
      Result smallest = pair.run(id, fails.test(call) ? Shrinker.shrink(call, fails) : inContext);
      if (smallest.passed()) {
        Case seen =
            CaseWriter.recorded(
                pair.caseOf(id, call), Objects.requireNonNull(result.testCase().expectation()));
        smallest =
            new Result(
                seen,
                result.status(),
                result.message() + "\nit did not fail again when run by itself");
      }
      return new Find(pair.suspect(), backend, program, smallest, smallest.testCase().toLine());
    }
  }

  private final class Run {
    private final long seed;
    private final long programs;
    private final LongConsumer progress;
    private final AtomicLong next = new AtomicLong();
    private final LongAdder steps = new LongAdder();
    private final Map<Signature, Tally> tallies = new ConcurrentHashMap<>();
    private final Map<Signature, Suspicion> suspicions = new ConcurrentHashMap<>();
    private long done;

    Run(long seed, long programs, LongConsumer progress) {
      // Scrambled, so that neighbouring seeds share no programs.
      this.seed = new SplittableRandom(seed).nextLong();
      this.programs = programs;
      this.progress = progress;
    }

    void work() {
      for (long program = next.getAndIncrement();
          program < programs;
          program = next.getAndIncrement()) {
        List<BackendRun> runs =
            IntStream.range(0, backends.size())
                .mapToObj(i -> new BackendRun(backends.get(i), modeAt(i)))
                .toList();
        try {
          runProgram(program, runs);
        } finally {
          for (int i = runs.size() - 1; i >= 0; i--) {
            runs.get(i).close();
          }
        }
        synchronized (this) {
          progress.accept(++done);
        }
      }
    }

    /** The call with each tensor given as the call that made it. */
    private Call chained(Call call, IdentityHashMap<HostTensor, Object> makers) {
      Call chain = Shrinker.mapTensors(call, tensor -> makers.getOrDefault(tensor, tensor));
      for (String name : call.args().keySet()) {
        // Compiled code cannot work out a value that decides a shape.
        if (mode != Mode.EAGER && call.decidesShape(name)) {
          chain = chain.with(name, call.args().get(name));
        }
      }
      return chain;
    }

    private void runProgram(long program, List<BackendRun> runs) {
      Draw draw = new Draw(seed + program);
      IdentityHashMap<HostTensor, Object> makers = new IdentityHashMap<>();
      int length = draw.between(2, MAX_STEPS);
      for (int step = 0; step < length; step++) {
        OpSpec spec = draw.pick(operations);
        Call call = new Call(spec, spec.draw(draw));
        Cell cell = new Cell(spec.name(), call.dtype().map(DType::toString).orElse("-"));
        steps.increment();
        List<Outcome> outcomes = runs.stream().map(run -> run.run(call)).toList();
        Outcome expected = outcomes.get(0);
        Call inContext = chained(call, makers);
        compare(program, step, cell, CaseWriter.of(spec.name(), call), outcomes, inContext);
        if (mode != Mode.EAGER && step > 0) {
          compareChain(program, step, cell, inContext);
        }
        Case gradients =
            expected.returned() && draw.oneIn(2)
                ? GradientCases.of(spec.name(), GradientCases.tamed(call), backends.get(0))
                : null;
        if (gradients != null) {
          steps.increment();
          compare(
              program,
              step,
              cell,
              gradients,
              runs.stream().map(run -> run.run(gradients)).toList(),
              gradients.call());
        }
        if (expected.returned()) {
          HostTensor agreed = expected.tensors().get(0);
          draw.offer(agreed);
          IntStream.range(0, runs.size())
              .filter(i -> outcomes.get(i).equals(expected))
              .forEach(i -> runs.get(i).keepLastResultAs(agreed));
          if (expected.kind() == Outcome.Kind.TENSOR) {
            makers.put(agreed, inContext);
          }
        }
      }
    }

    private Mode modeAt(int position) {
      return position == 0 ? Mode.EAGER : mode;
    }

    private void compareChain(long program, int step, Cell cell, Call chain) {
      for (int i = 1; i < backends.size(); i++) {
        Differential pair =
            new Differential(
                backends.get(i),
                backends.get(i),
                false,
                mode == Mode.COMPILED ? Mode.EXACT_BITS : Mode.EXACT_BITS_OPTIMIZED);
        Case testCase = CaseWriter.of(cell.op(), chain);
        Outcome eager = new CaseRunner(pair.oracle()).run(testCase);
        Outcome compiled = new CaseRunner(pair.suspect(), pair.mode()).run(testCase);
        Result result =
            !eager.ran() || eager.equals(compiled) ? null : pair.judge(testCase, eager, compiled);
        if (result != null && !result.passed()) {
          suspicions.merge(
              Signature.of(i, cell, result.status()),
              new Suspicion(program, step, i, pair, result, chain),
              BinaryOperator.minBy(Suspicion.EARLIEST));
        }
      }
    }

    private void compare(
        long program, int step, Cell cell, Case testCase, List<Outcome> outcomes, Call inContext) {
      Outcome expected = outcomes.get(0);
      for (int other = 1; other < outcomes.size(); other++) {
        long unchecked = 0;
        if (!expected.ran() || !expected.equals(outcomes.get(other))) {
          int suspect = expected.ran() ? other : 0;
          Differential pair =
              new Differential(
                  backends.get(other - suspect),
                  backends.get(suspect),
                  testCase.program().grad() != null,
                  modeAt(suspect));
          Result result =
              pair.judge(testCase, outcomes.get(other - suspect), outcomes.get(suspect));
          if (!result.passed()) {
            suspicions.merge(
                Signature.of(suspect, cell, result.status()),
                new Suspicion(program, step, suspect, pair, result, inContext),
                BinaryOperator.minBy(Suspicion.EARLIEST));
          } else {
            unchecked = uncheckedDifferences(result, outcomes.get(other));
          }
        }
        boolean declined = outcomes.get(other).kind() == Outcome.Kind.UNSUPPORTED;
        tallies.merge(
            new Signature(other, cell, Status.PASSED),
            new Tally(
                other,
                cell.op(),
                cell.dtype(),
                expected.ran() && !declined ? 1 : 0,
                declined ? 1 : 0,
                unchecked),
            Tally::plus);
      }
    }
  }
}
