package io.isomer.tensorflow.internal;

import io.isomer.DType;
import io.isomer.spi.Program;
import io.isomer.spi.TensorType;
import io.isomer.tensorflow.internal.capi.Caller;
import io.isomer.tensorflow.internal.capi.EagerContext;
import io.isomer.tensorflow.internal.capi.NativeTensor;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A loop as one task of a {@link Plan}. Java runs its first iterations op by op, as a function
 * takes longer to make than a short loop to run. After those it is a function, which a loop without
 * end leaves now and then to look for an interrupt.
 */
final class LoopCall implements AutoCloseable {
  /** So many iterations, in all runs together, repay the making of a function. */
  private static final int ITERATIONS_IN_JAVA = 256;

  /** The time between two looks for an interrupt, in {@link Costs}' units. */
  private static final double STRETCH = 50_000;

  private final EagerContext context;
  private final Device device;
  private final Program.Step step;
  private final List<TensorType> inputs;
  private final Program body;
  private final int carried;

  /** Null if the function is used from the start. */
  private final @Nullable Plan iteration;

  private final AtomicLong iterations = new AtomicLong();
  private @Nullable FunctionCall function;

  LoopCall(
      EagerContext context,
      Device device,
      Program.Step step,
      List<TensorType> inputs,
      boolean warmsUp) {
    this.context = context;
    this.device = device;
    this.step = step;
    this.inputs = inputs;
    this.body = step.action().bodies().get(0);
    this.carried =
        step.action() instanceof Program.Scan scan ? scan.carried() : step.results().size();
    this.iteration =
        warmsUp
                && body.steps().stream()
                    .allMatch(inner -> inner.action() instanceof Program.Compute)
            ? new Plan(context, device, body, List.of(), true)
            : null;
  }

  /**
   * Whether nothing but its own count or condition ends a loop, so that it may run for very long.
   */
  static boolean isOpen(Program.Step step) {
    return step.action() instanceof Program.While
        || (step.action() instanceof Program.Scan scan
            && scan.scanned() == 0
            && scan.carried() == step.results().size()
            && scan.length() > Planner.MAX_ITERATIONS);
  }

  /** The results are new. */
  List<NativeTensor> run(List<NativeTensor> given) {
    if (step.action() instanceof Program.Scan scan && !isOpen(step)) {
      return iteration != null && iterations.addAndGet(scan.length()) <= ITERATIONS_IN_JAVA
          ? scanInJava(iteration, scan, given)
          : function().run(given);
    }
    int first = step.action() instanceof Program.While ? 1 : 0;
    List<NativeTensor> fixed = given.subList(first + carried, given.size());
    // A while loop's flag comes last, as in its body's results.
    List<NativeTensor> state =
        owned(joined(given.subList(first, first + carried), given.subList(0, first)), given);
    try {
      long left = step.action() instanceof Program.Scan scan ? scan.length() : Long.MAX_VALUE;
      while (left > 0 && (first == 0 || holds(state.get(carried)))) {
        if (Thread.currentThread().isInterrupted()) {
          throw new CancellationException("compile: the thread was interrupted in a loop");
        }
        List<NativeTensor> arguments = joined(state.subList(0, carried), fixed);
        boolean inJava = iteration != null && iterations.incrementAndGet() <= ITERATIONS_IN_JAVA;
        long count =
            inJava ? 1 : Math.min(left, (long) Math.ceil(STRETCH / (1 + Planner.opByOp(body))));
        List<NativeTensor> next =
            inJava
                ? owned(Objects.requireNonNull(iteration).run(arguments), arguments)
                : atMost(count, arguments);
        state.forEach(NativeTensor::close);
        state = next;
        left -= count;
      }
    } catch (RuntimeException | Error e) {
      state.forEach(NativeTensor::close);
      throw e;
    }
    state.subList(carried, state.size()).forEach(NativeTensor::close);
    return state.subList(0, carried);
  }

  private List<NativeTensor> atMost(long count, List<NativeTensor> arguments) {
    try (Caller caller = context.borrow()) {
      return function()
          .run(joined(arguments, List.of(caller.constant(TensorType.of(DType.INT32), count))));
    }
  }

  private List<NativeTensor> scanInJava(Plan plan, Program.Scan scan, List<NativeTensor> given) {
    int changing = carried + scan.scanned();
    List<List<NativeTensor>> rows = new ArrayList<>();
    List<NativeTensor> state = owned(given.subList(0, carried), given);
    try {
      for (int i = 0; i < scan.length(); i++) {
        List<NativeTensor> own =
            rowsAt(given.subList(carried, changing), scan.reverse() ? scan.length() - 1 - i : i);
        List<NativeTensor> arguments =
            joined(joined(state, own), given.subList(changing, given.size()));
        try {
          List<NativeTensor> results = owned(plan.run(arguments), arguments);
          state.forEach(NativeTensor::close);
          state = results.subList(0, carried);
          rows.add(scan.reverse() ? 0 : rows.size(), results.subList(carried, results.size()));
        } finally {
          own.forEach(NativeTensor::close);
        }
      }
      return joined(state, stacked(rows));
    } catch (RuntimeException | Error e) {
      state.forEach(NativeTensor::close);
      throw e;
    } finally {
      rows.forEach(row -> row.forEach(NativeTensor::close));
    }
  }

  private List<NativeTensor> rowsAt(List<NativeTensor> stacks, int index) {
    try (EagerBuilder builder = new EagerBuilder(context.borrow(), device)) {
      return builder.keepAll(
          stacks.stream()
              .map(stack -> Gathers.gather(builder.borrowed(stack), builder.int32(index), 0))
              .toList());
    }
  }

  private List<NativeTensor> stacked(List<List<NativeTensor>> rows) {
    try (EagerBuilder builder = new EagerBuilder(context.borrow(), device)) {
      List<Node> stacks = new ArrayList<>();
      for (TensorType type : step.results().subList(carried, step.results().size())) {
        Node[] parts =
            rows.stream()
                .map(
                    row ->
                        builder.borrowed(row.get(stacks.size())).reshape(type.size(1, type.rank())))
                .toArray(Node[]::new);
        stacks.add(
            (parts.length == 1 ? parts[0] : Moves.concatenate(parts, 0)).reshape(type.dims()));
      }
      return builder.keepAll(stacks);
    }
  }

  private boolean holds(NativeTensor flag) {
    try (EagerBuilder builder = new EagerBuilder(context.borrow(), device)) {
      return builder.holds(builder.borrowed(flag));
    }
  }

  /** With a handle of its own for each tensor that is borrowed or repeated. */
  private List<NativeTensor> owned(List<NativeTensor> tensors, List<NativeTensor> borrowed) {
    Set<NativeTensor> taken = new HashSet<>(borrowed);
    try (Caller caller = context.borrow()) {
      return tensors.stream()
          .map(tensor -> taken.add(tensor) ? tensor : caller.share(tensor))
          .toList();
    }
  }

  private static List<NativeTensor> joined(List<NativeTensor> first, List<NativeTensor> second) {
    List<NativeTensor> all = new ArrayList<>(first);
    all.addAll(second);
    return all;
  }

  private synchronized FunctionCall function() {
    if (function == null) {
      int count = inputs.size();
      Program.Step alone =
          new Program.Step(
              step.action(), IntStream.range(0, count).boxed().toList(), step.results());
      Program whole =
          new Program(
              inputs,
              List.of(alone),
              IntStream.range(count, count + step.results().size()).boxed().toList());
      function =
          isOpen(step)
              ? FunctionCall.plain(
                  context, device, body, ProgramGraph.forIterations(body, carried, device))
              : FunctionCall.plain(context, device, whole, ProgramGraph.of(whole, device, null));
    }
    return function;
  }

  @Override
  public synchronized void close() {
    if (function != null) {
      function.close();
    }
  }
}
