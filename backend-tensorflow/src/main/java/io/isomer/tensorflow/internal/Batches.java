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
   * and the iteration.
   */
  static List<Node> inTurn(
      GraphBuilder builder,
      Program program,
      int inputs,
      List<Node> arguments,
      UnaryOperator<List<Node>> lowered) {
    long size = program.arguments().get(0).dim(0);
    List<TensorType> results = program.results().stream().map(program.types()::get).toList();
    Node rows = rows(arguments.get(0));
    for (Node other : arguments.subList(1, inputs)) {
      builder.assertThat(
          rows(other).test("Equal", rows), "the inputs differ in their number of rows");
    }
    Node iterations = rows.apply("AddV2", size - 1).apply("FloorDiv", size);
    List<Node> first = new ArrayList<>(arguments);
    results.forEach(
        type ->
            first.add(
                builder.newList(
                    type.dtype(), builder.longs(type.dims()).convert(DType.INT32), iterations)));
    int counter = first.size();
    first.add(builder.int32(0));
    List<Node> last =
        builder.loop(
            first,
            state -> state.get(counter).apply("Mul", size).test("Less", rows(state.get(0))),
            state -> {
              Node iteration = state.get(counter);
              Node positions =
                  builder
                      .counting(DType.INT32, size)
                      .apply("AddV2", iteration.apply("Mul", size))
                      .apply("Minimum", rows(state.get(0)).apply("Sub", 1));
              List<Node> own = new ArrayList<>(state.subList(0, arguments.size()));
              own.subList(0, inputs).replaceAll(input -> Gathers.gather(input, positions, 0));
              List<Node> next = new ArrayList<>(state.subList(0, arguments.size()));
              for (Node result : lowered.apply(own)) {
                next.add(builder.setItem(state.get(next.size()), iteration, result));
              }
              next.add(iteration.apply("AddV2", 1));
              return next;
            });
    Node wanted = builder.kernel("Range", builder.int32(0), rows, builder.int32(1)).run();
    List<Node> joined = new ArrayList<>();
    for (TensorType type : results) {
      Node stacked =
          builder.stack(
              last.get(arguments.size() + joined.size()),
              builder.longs(type.dims()).convert(DType.INT32));
      long[] dims = type.dims();
      dims[0] = -1;
      joined.add(Gathers.gather(stacked.reshape(dims), wanted, 0));
    }
    return joined;
  }

  private static Node rows(Node x) {
    KernelBuilder builder = x.builder();
    return Gathers.gather(builder.kernel("Shape", x).run(DType.INT32), builder.int32(0), 0);
  }
}
