package io.isomer.tensorflow.internal;

import io.isomer.spi.Operation;
import io.isomer.spi.Program;
import io.isomer.spi.TensorType;
import io.isomer.tensorflow.internal.capi.EagerContext;
import io.isomer.tensorflow.internal.capi.NativeTensor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A program as tasks that the calling thread runs in order: single ops, loops and calls of
 * functions. It frees each value at its last use, in time for a kernel to write its result over it.
 */
final class Plan implements AutoCloseable {
  private final EagerContext context;
  private final Device device;
  private final Program program;
  private final List<Task> tasks = new ArrayList<>();
  private final List<Part> parts;
  private final List<LoopCall> loops = new ArrayList<>();

  /** For each value, the last task that needs it. It is -1 for what is not the plan's to free. */
  private final int[] lastUses;

  /** Some steps, and the function that runs them. */
  record Part(Segment segment, FunctionCall call) {}

  /** It has either an operation or a call. */
  private record Task(
      List<Integer> inputs,
      List<Integer> outputs,
      @Nullable Operation operation,
      @Nullable UnaryOperator<List<NativeTensor>> call) {}

  /** It owns the parts, which are in order. Each step outside them runs by itself. */
  Plan(
      EagerContext context, Device device, Program program, List<Part> parts, boolean loopsWarmUp) {
    this.context = context;
    this.device = device;
    this.program = program;
    this.parts = parts;
    List<TensorType> types = program.types();
    Iterator<Part> later = parts.iterator();
    Part part = later.hasNext() ? later.next() : null;
    int value = program.arguments().size();
    for (int i = 0; i < program.steps().size(); i++) {
      Program.Step step = program.steps().get(i);
      if (part == null || i < part.segment.from() || Segment.isLiteral(step)) {
        add(step, value, types, loopsWarmUp);
      }
      if (part != null && i + 1 == part.segment.to()) {
        tasks.add(new Task(part.segment.inputs(), part.segment.outputs(), null, part.call::run));
        part = later.hasNext() ? later.next() : null;
      }
      value += step.results().size();
    }
    this.lastUses = lastUses(value);
  }

  private void add(Program.Step step, int first, List<TensorType> types, boolean loopsWarmUp) {
    int count = step.results().size();
    List<Integer> outputs =
        count == 1 ? List.of(first) : IntStream.range(first, first + count).boxed().toList();
    if (step.action() instanceof Program.Compute compute) {
      tasks.add(new Task(step.inputs(), outputs, compute.operation(), null));
    } else {
      LoopCall loop =
          new LoopCall(
              context, device, step, step.inputs().stream().map(types::get).toList(), loopsWarmUp);
      loops.add(loop);
      tasks.add(new Task(step.inputs(), outputs, null, loop::run));
    }
  }

  /** Also drops the literals that only functions use, which have their own. */
  private int[] lastUses(int values) {
    BitSet read = new BitSet();
    program.results().forEach(read::set);
    tasks.forEach(task -> task.inputs.forEach(read::set));
    tasks.removeIf(
        task -> task.call == null && task.inputs.isEmpty() && !read.get(task.outputs.get(0)));
    int[] last = new int[values];
    for (int i = 0; i < tasks.size(); i++) {
      int index = i;
      tasks.get(i).inputs.forEach(input -> last[input] = index);
      tasks.get(i).outputs.forEach(output -> last[output] = index);
    }
    Arrays.fill(last, 0, program.arguments().size(), -1);
    program.results().forEach(result -> last[result] = -1);
    return last;
  }

  List<NativeTensor> run(List<NativeTensor> arguments) {
    @Nullable NativeTensor[] values = arguments.toArray(new NativeTensor[lastUses.length]);
    try {
      for (int i = 0; i < tasks.size(); i++) {
        Task task = tasks.get(i);
        List<NativeTensor> made =
            task.call != null
                ? task.call.apply(picked(values, task.inputs))
                : runKernels(task, i, values);
        for (int output = 0; output < made.size(); output++) {
          values[task.outputs.get(output)] = made.get(output);
        }
        freeDying(task.inputs, i, values);
        freeDying(task.outputs, i, values);
      }
    } catch (RuntimeException | Error e) {
      Arrays.stream(values)
          .skip(arguments.size())
          .filter(Objects::nonNull)
          .forEach(NativeTensor::close);
      throw e;
    }
    return picked(values, program.results());
  }

  private List<NativeTensor> runKernels(Task task, int index, @Nullable NativeTensor[] values) {
    try (EagerBuilder builder = new EagerBuilder(context.borrow(), device)) {
      Node[] nodes = new Node[task.inputs.size()];
      Map<Integer, Node> given = new HashMap<>();
      for (int i = 0; i < nodes.length; i++) {
        int value = task.inputs.get(i);
        NativeTensor tensor = values[value];
        if (tensor == null) {
          nodes[i] = Objects.requireNonNull(given.get(value));
        } else if (lastUses[value] == index) {
          nodes[i] = builder.own(tensor);
          given.put(value, nodes[i]);
          values[value] = null;
        } else {
          nodes[i] = builder.borrowed(tensor);
        }
      }
      return builder.keepAll(builder.lowerAll(Objects.requireNonNull(task.operation), nodes));
    }
  }

  private void freeDying(List<Integer> numbers, int index, @Nullable NativeTensor[] values) {
    for (int value : numbers) {
      NativeTensor tensor = values[value];
      if (tensor != null && lastUses[value] == index) {
        tensor.close();
        values[value] = null;
      }
    }
  }

  private static List<NativeTensor> picked(@Nullable NativeTensor[] values, List<Integer> numbers) {
    List<NativeTensor> tensors = new ArrayList<>(numbers.size());
    numbers.forEach(number -> tensors.add(Objects.requireNonNull(values[number])));
    return tensors;
  }

  List<Part> parts() {
    return parts;
  }

  @Override
  public void close() {
    parts.forEach(part -> part.call.close());
    loops.forEach(LoopCall::close);
  }
}
