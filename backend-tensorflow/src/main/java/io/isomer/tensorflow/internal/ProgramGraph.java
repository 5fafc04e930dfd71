package io.isomer.tensorflow.internal;

import io.isomer.DType;
import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;
import io.isomer.spi.Program;
import io.isomer.spi.TensorType;
import io.isomer.tensorflow.internal.capi.TypeCodes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.tensorflow.proto.FunctionDef;

/** Lowers a whole program to TensorFlow's functions. */
final class ProgramGraph {
  private final GraphBuilder builder;
  private final Xla.@Nullable Lease xla;

  private ProgramGraph(Device device, Xla.@Nullable Lease xla) {
    this.builder = new GraphBuilder(device);
    this.xla = xla;
  }

  /** No function can bitcast float8. A GPU stacks only some dtypes, and loops only on itself. */
  static boolean takes(Program program, Device device) {
    if (!takesEachStep(program, device)) {
      return false;
    }
    if (!device.gpu()) {
      return true;
    }
    // Without XLA, which a function may have to give up.
    ProgramGraph trial = new ProgramGraph(device, null);
    trial.define(program, arguments -> trial.lower(program, arguments));
    return !trial.builder.loopUsesHost();
  }

  private static boolean takesEachStep(Program program, Device device) {
    return program.steps().stream()
        .allMatch(
            step ->
                takes(step, device)
                    && step.action().bodies().stream()
                        .allMatch(body -> takesEachStep(body, device)));
  }

  private static boolean takes(Program.Step step, Device device) {
    if (step.action() instanceof Program.Compute compute) {
      return takes(compute.operation());
    }
    if (step.action() instanceof Program.Scan scan) {
      return from(step.results(), scan.carried()).stream()
          .allMatch(type -> device.has("TensorListStack", TypeCodes.held(type.dtype())));
    }
    return step.action() instanceof Program.While || step.action() instanceof Program.Branch;
  }

  static boolean takes(Operation operation) {
    return (operation.code() != OpCode.CAST && operation.code() != OpCode.RANGE)
        || !(operation.dtype().isFloat8() || operation.result().dtype().isFloat8());
  }

  /**
   * The functions of a program, its own last. With a lease, XLA gets those parts of its loops that
   * it runs faster.
   */
  static List<FunctionDef> of(Program program, Device device, Xla.@Nullable Lease xla) {
    ProgramGraph graph = new ProgramGraph(device, xla);
    return graph.define(
        program,
        arguments -> {
          List<Node> values = new ArrayList<>(arguments);
          program.steps().forEach(step -> values.addAll(graph.lower(step, values)));
          return program.results().stream().map(values::get).toList();
        });
  }

  /** The same without XLA, for any number of rows in its first few arguments. */
  static List<FunctionDef> forAnyBatch(Program program, int inputs, Device device) {
    ProgramGraph graph = new ProgramGraph(device, null);
    return graph.define(
        program,
        arguments ->
            Batches.inTurn(
                graph.builder, program, inputs, arguments, own -> graph.lower(program, own)));
  }

  /**
   * Repeats a loop's body at most as often as one more argument, an int32, says. A result past the
   * carried ones is a flag that ends it sooner.
   */
  static List<FunctionDef> forIterations(Program body, int carried, Device device) {
    ProgramGraph graph = new ProgramGraph(device, null);
    int count = body.arguments().size();
    List<DType> dtypes = new ArrayList<>(dtypes(body.arguments()));
    dtypes.add(DType.INT32);
    UnaryOperator<List<Node>> iteration =
        state -> {
          List<Node> next = new ArrayList<>(state);
          List<Node> results = graph.lower(body, state.subList(0, count));
          Collections.copy(next, results.subList(0, carried));
          next.set(count, state.get(count).apply("Sub", 1));
          Collections.copy(from(next, count + 1), from(results, carried));
          return next;
        };
    graph.builder.function(
        dtypes.stream().map(Protos::type).toList(),
        dtypes,
        arguments -> {
          List<Node> first = new ArrayList<>(arguments);
          first.add(graph.builder.bits(DType.BOOL, 1));
          List<Node> last =
              graph.builder.loop(
                  first,
                  state ->
                      graph
                          .builder
                          .int32(0)
                          .test("Less", state.get(count))
                          .and(state.get(count + 1)),
                  iteration);
          return Stream.concat(last.stream().limit(carried), Stream.of(last.get(count + 1)))
              .limit(body.results().size())
              .toList();
        });
    return graph.builder.functions();
  }

  /** A program without branches and loops, as one function for XLA. */
  static Body fused(Program program, Device device) {
    GraphBuilder builder = new GraphBuilder(device);
    return builder.fusedFunction(
        dtypes(program.arguments()),
        arguments -> {
          List<Node> values = new ArrayList<>(arguments);
          lowerForXla(builder, program.steps(), values);
          return program.results().stream().map(values::get).toList();
        });
  }

  private static void lowerForXla(
      GraphBuilder builder, List<Program.Step> steps, List<Node> values) {
    Barriers barriers = new Barriers();
    for (Program.Step step : steps) {
      values.addAll(
          barriers.lower(
              builder, Objects.requireNonNull(step.action().operation()), inputs(step, values)));
    }
  }

  private List<FunctionDef> define(Program program, UnaryOperator<List<Node>> content) {
    List<DType> dtypes = dtypes(program.arguments());
    builder.function(dtypes.stream().map(Protos::type).toList(), dtypes, content);
    return builder.functions();
  }

  private List<Node> lower(Program program, List<Node> arguments) {
    List<Node> values = new ArrayList<>(arguments);
    List<Program.Step> all = program.steps();
    int done = 0;
    if (xla != null) {
      int[] lastUses = program.lastUses();
      for (Clusters.Run run : xla.runs(program, builder.device, true)) {
        if (run.runner() != Clusters.Runner.XLA) {
          continue;
        }
        all.subList(done, run.from()).forEach(step -> values.addAll(lower(step, values)));
        fuse(xla, all.subList(run.from(), run.to()), values, value -> lastUses[value] >= run.to());
        done = run.to();
      }
    }
    from(all, done).forEach(step -> values.addAll(lower(step, values)));
    return program.results().stream().map(values::get).toList();
  }

  private void fuse(
      Xla.Lease lease, List<Program.Step> run, List<Node> values, IntPredicate isUsedLater) {
    List<Integer> leaving = new ArrayList<>();
    List<Node> made =
        builder.fuse(
            () -> {
              int first = values.size();
              lowerForXla(builder, run, values);
              IntStream.range(first, values.size())
                  .filter(value -> isUsedLater.test(value) && values.get(value).literal() == null)
                  .forEach(leaving::add);
              return leaving.stream().map(values::get).toList();
            },
            body -> Protos.function(lease.register(body, Clusters.operations(run)).name()));
    IntStream.range(0, made.size()).forEach(i -> values.set(leaving.get(i), made.get(i)));
  }

  private static List<Node> inputs(Program.Step step, List<Node> values) {
    return step.inputs().stream().map(values::get).toList();
  }

  private List<Node> lower(Program.Step step, List<Node> values) {
    List<Node> in = inputs(step, values);
    if (step.action() instanceof Program.Compute compute) {
      return builder.lowerAll(compute.operation(), in.toArray(Node[]::new));
    }
    if (step.action() instanceof Program.Scan scan) {
      return scan(scan, in, from(step.results(), scan.carried()));
    }
    if (step.action() instanceof Program.While loop) {
      return repeat(loop.body(), in);
    }
    return builder.branch(
        in.get(0),
        step.action().bodies().stream()
            .<Supplier<List<Node>>>map(body -> () -> lower(body, from(in, 1)))
            .toList());
  }

  /** The state is the flag, the carried values and those that stay the same. */
  private List<Node> repeat(Program body, List<Node> first) {
    int carried = body.results().size() - 1;
    return builder
        .loop(
            first,
            state -> state.get(0),
            state -> {
              List<Node> next = new ArrayList<>(state);
              List<Node> results = lower(body, from(state, 1));
              next.set(0, results.get(carried));
              Collections.copy(from(next, 1), results.subList(0, carried));
              return next;
            })
        .subList(1, 1 + carried);
  }

  /**
   * The state is the op's inputs, a list for each stacked result, and the number of iterations
   * taken.
   */
  private List<Node> scan(Program.Scan scan, List<Node> in, List<TensorType> stacked) {
    List<Node> first = new ArrayList<>(in);
    for (TensorType type : stacked) {
      first.add(builder.newList(type.dtype(), rowShape(type), builder.int32(scan.length())));
    }
    int counter = first.size();
    first.add(builder.int32(0));
    List<Node> last =
        builder.loop(
            first,
            state -> state.get(counter).test("Less", builder.int32(scan.length())),
            state -> {
              Node iteration = state.get(counter);
              Node row =
                  scan.reverse()
                      ? builder.int32(scan.length() - 1).apply("Sub", iteration)
                      : iteration;
              List<Node> arguments = new ArrayList<>(state.subList(0, in.size()));
              arguments
                  .subList(scan.carried(), scan.carried() + scan.scanned())
                  .replaceAll(rows -> Gathers.gather(rows, row, 0));
              List<Node> results = lower(scan.body(), arguments);
              List<Node> next = new ArrayList<>(state);
              Collections.copy(next, results.subList(0, scan.carried()));
              for (int i = 0; i < stacked.size(); i++) {
                Node list = state.get(in.size() + i);
                next.set(
                    in.size() + i, builder.setItem(list, row, results.get(scan.carried() + i)));
              }
              next.set(counter, iteration.apply("AddV2", 1));
              return next;
            });
    List<Node> results = new ArrayList<>(last.subList(0, scan.carried()));
    for (int i = 0; i < stacked.size(); i++) {
      results.add(builder.stack(last.get(in.size() + i), rowShape(stacked.get(i))));
    }
    return results;
  }

  /** The shape is left open, since it is given in 32 bits. */
  private Node rowShape(TensorType stacked) {
    return builder.ints(IntStream.range(1, stacked.rank()).map(axis -> -1).toArray());
  }

  static List<DType> dtypes(List<TensorType> types) {
    return types.stream().map(type -> TypeCodes.held(type.dtype())).toList();
  }

  private static <T> List<T> from(List<T> list, int first) {
    return list.subList(first, list.size());
  }
}
