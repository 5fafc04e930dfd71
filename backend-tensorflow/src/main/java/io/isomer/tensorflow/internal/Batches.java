package io.isomer.tensorflow.internal;

import io.isomer.DType;
import io.isomer.spi.Program;
import io.isomer.spi.TensorType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Runs a program with a fixed batch size on any number of rows. The last row fills up the last
 * batch.
 */
final class Batches {
  private Batches() {}

  /**
   * The first arguments have the rows. The loop's state is the arguments, a list for each result,
   * and the turn.
   */
  static List<Node> inTurn(
      GraphSteps steps,
      Program program,
      int inputs,
      List<Node> arguments,
      UnaryOperator<List<Node>> lowered) {
    long size = program.arguments().get(0).dim(0);
    List<TensorType> results = program.results().stream().map(program.types()::get).toList();
    Node rows = rows(arguments.get(0));
    for (Node other : arguments.subList(1, inputs)) {
      steps.assertThat(
          rows(other).test("Equal", rows), "the inputs differ in their number of rows");
    }
    Node turns = rows.apply("AddV2", size - 1).apply("FloorDiv", size);
    List<Node> first = new ArrayList<>(arguments);
    results.forEach(
        type ->
            first.add(
                steps.newList(type.dtype(), steps.longs(type.dims()).convert(DType.INT32), turns)));
    int counter = first.size();
    first.add(steps.int32(0));
    List<Node> last =
        steps.loop(
            first,
            state -> state.get(counter).apply("Mul", size).test("Less", rows(state.get(0))),
            state -> {
              Node turn = state.get(counter);
              Node places =
                  steps
                      .counting(DType.INT32, size)
                      .apply("AddV2", turn.apply("Mul", size))
                      .apply("Minimum", rows(state.get(0)).apply("Sub", 1));
              List<Node> own = new ArrayList<>(state.subList(0, arguments.size()));
              own.subList(0, inputs).replaceAll(input -> Gathers.gather(input, places, 0));
              List<Node> next = new ArrayList<>(state.subList(0, arguments.size()));
              for (Node result : lowered.apply(own)) {
                next.add(steps.setItem(state.get(next.size()), turn, result));
              }
              next.add(turn.apply("AddV2", 1));
              return next;
            });
    Node wanted = steps.kernel("Range", steps.int32(0), rows, steps.int32(1)).run();
    List<Node> joined = new ArrayList<>();
    for (TensorType type : results) {
      Node stacked =
          steps.stack(
              last.get(arguments.size() + joined.size()),
              steps.longs(type.dims()).convert(DType.INT32));
      long[] dims = type.dims();
      dims[0] = -1;
      joined.add(Gathers.gather(stacked.reshape(dims), wanted, 0));
    }
    return joined;
  }

  private static Node rows(Node x) {
    Steps steps = x.steps();
    return Gathers.gather(steps.kernel("Shape", x).run(DType.INT32), steps.int32(0), 0);
  }
}
