package io.isomer.internal.compile;

import io.isomer.internal.autodiff.Pullbacks;
import io.isomer.internal.runtime.Actions;
import io.isomer.internal.runtime.Constants;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Lists;
import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;
import io.isomer.spi.Program;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A program and its gradient, traced together and then cut in two. The forward half is the same for
 * any cotangents, so a residual is known by its number among that half's values.
 */
final class JointTrace {
  /** What is cheaper to do again than to keep. */
  private static final Set<OpCode> REDONE =
      EnumSet.of(OpCode.RESHAPE, OpCode.TRANSPOSE, OpCode.BROADCAST, OpCode.CAST);

  private final OpContext context;

  /** It gives the function's results, and then the gradients that were reached. */
  private final Program program;

  private final List<Value> arguments;
  private final int forwardSteps;
  private final int results;
  private final int inputs;
  private final BitSet reached = new BitSet();
  private final int[] firsts;

  private JointTrace(
      OpContext context,
      Program source,
      List<Value> given,
      BitSet watched,
      Function<List<Value>, List<@Nullable Value>> cotangents) {
    this.context = context;
    this.results = source.results().size();
    this.inputs = given.size();
    int[] steps = new int[1];
    try (Tracer tracer = new Tracer(context)) {
      this.program =
          tracer
              .trace(
                  List.of(),
                  none -> {
                    List<Value> outputs = new ArrayList<>();
                    List<@Nullable Value> seeds = new ArrayList<>();
                    List<@Nullable Value> gradients =
                        Pullbacks.of(
                            context,
                            own -> {
                              outputs.addAll(Interpreter.run(context, source, own));
                              steps[0] =
                                  ((ProgramBuilder) Objects.requireNonNull(context.trace())).size();
                              seeds.addAll(cotangents.apply(outputs));
                              return outputs;
                            },
                            given,
                            watched,
                            seeds);
                    reached.or(
                        FlowGradients.where(0, gradients.size(), i -> gradients.get(i) != null));
                    return Lists.join(outputs, FlowGradients.picked(gradients, reached));
                  })
              .unpruned();
      if (!tracer.access().assigned().isEmpty()) {
        throw new IllegalStateException(
            "a backward function that assigns a variable cannot be cut off");
      }
      this.arguments = tracer.arguments(List.of());
    }
    this.forwardSteps = steps[0];
    this.firsts = Programs.firstResults(program);
  }

  static JointTrace of(
      OpContext context,
      Program source,
      List<Value> given,
      BitSet watched,
      Function<List<Value>, List<@Nullable Value>> cotangents) {
    return new JointTrace(context, source, given, watched, cotangents);
  }

  /** With a cotangent for each result, which shows all that any backward pass may read. */
  static JointTrace ofAllResults(
      OpContext context, Program source, List<Value> given, BitSet watched) {
    return of(
        context,
        source,
        given,
        watched,
        outputs -> new ArrayList<>(Lists.map(outputs, Constants::zerosLike)));
  }

  /** The values that are best kept for the backward half. */
  List<Integer> residuals() {
    List<Integer> gradients = Lists.from(program.results(), results);
    BitSet read =
        Programs.usedValues(
            Programs.pruned(backwardHalf(Lists.range(0, firsts[forwardSteps]), gradients)));
    BitSet varying = FlowGradients.where(0, arguments.size(), i -> arguments.get(i).isTraced());
    for (int i = 0; i < forwardSteps; i++) {
      varying.set(
          firsts[i],
          firsts[i + 1],
          program.steps().get(i).inputs().stream().anyMatch(varying::get));
    }
    for (int i = forwardSteps - 1; i >= 0; i--) {
      Program.Step step = program.steps().get(i);
      if (isRedone(step) && read.get(firsts[i])) {
        read.clear(firsts[i]);
        step.inputs().forEach(read::set);
      }
    }
    read.and(varying);
    return read.get(firsts[0], firsts[forwardSteps]).stream().boxed().toList();
  }

  private static boolean isRedone(Program.Step step) {
    Operation operation = step.action().operation();
    return step.action() instanceof Actions.Stop
        || (operation != null && REDONE.contains(operation.code()));
  }

  /** Runs the forward half, for the function's results and then the residuals. */
  List<Value> forward(List<Integer> residuals) {
    List<Integer> returned = Lists.join(program.results().subList(0, results), numbers(residuals));
    return Interpreter.run(
        context,
        new Program(program.arguments(), program.steps().subList(0, forwardSteps), returned),
        arguments);
  }

  /** Runs the backward half, for the gradient of each wanted input that it reaches. */
  List<@Nullable Value> backward(List<Integer> residuals, List<Value> values, BitSet wanted) {
    BitSet given = (BitSet) reached.clone();
    given.and(wanted);
    List<Integer> gradients =
        given.stream()
            .mapToObj(i -> program.results().get(results + reached.get(0, i).cardinality()))
            .toList();
    Program half =
        backwardHalf(Lists.join(Lists.range(0, firsts[0]), numbers(residuals)), gradients);
    return FlowGradients.spread(
        Interpreter.run(context, half, Lists.join(arguments, values)), given, inputs);
  }

  private List<Integer> numbers(List<Integer> residuals) {
    return Lists.map(residuals, residual -> firsts[0] + residual);
  }

  /**
   * It takes some values, and has only those steps of the forward half that give others which it
   * needs.
   */
  private Program backwardHalf(List<Integer> taken, List<Integer> gradients) {
    BitSet needed = new BitSet();
    gradients.forEach(needed::set);
    BitSet known = new BitSet();
    taken.forEach(known::set);
    BitSet kept = new BitSet();
    for (int i = program.steps().size() - 1; i >= 0; i--) {
      if (IntStream.range(firsts[i], firsts[i + 1])
              .anyMatch(value -> needed.get(value) && !known.get(value))
          || (i >= forwardSteps && Programs.mayThrow(program.steps().get(i)))) {
        kept.set(i);
        program.steps().get(i).inputs().forEach(needed::set);
      }
    }
    Rewriter rewriter = new Rewriter(program.types(), taken);
    kept.stream().forEach(i -> rewriter.add(program.steps().get(i), firsts[i]));
    return rewriter.finish(gradients);
  }
}
