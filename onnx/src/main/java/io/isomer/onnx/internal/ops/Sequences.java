package io.isomer.onnx.internal.ops;

import io.isomer.onnx.internal.graph.Call;
import io.isomer.onnx.internal.graph.Known;
import io.isomer.onnx.internal.graph.Table;
import io.isomer.onnx.internal.graph.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Sequences of tensors, and optionals. An optional that is not empty is simply its element. */
final class Sequences {
  private Sequences() {}

  static void addTo(Table t) {
    add(t, "SequenceEmpty", "; dtype", c -> Value.sequence(List.of()));
    add(t, "SequenceConstruct", "inputs*", c -> of(c, c.values(0)));
    add(t, "SequenceLength", "sequence", c -> Value.of(Known.of(c.value(0).items().size())));
    add(t, "SequenceAt", "sequence #position", c -> c.value(0).items().get(position(c, -1)));
    add(
        t,
        "SequenceInsert",
        "sequence tensor #position?",
        c -> edited(c, items -> items.add(position(c, items.size()), c.run.hold(c.value(1)))));
    add(
        t,
        "SequenceErase",
        "sequence #position?",
        c -> edited(c, items -> items.remove(position(c, -1))));
    add(
        t,
        "ConcatFromSequence",
        "sequence; axis! new_axis",
        c ->
            c.flag("new_axis")
                ? Value.of(
                    c.k.stack(
                        c.value(0).items().stream().map(item -> item.tensor(c.k)).toList(),
                        Math.toIntExact(c.integer("axis"))))
                : Shaping.concatenate(c.k, c.value(0).items(), c.integer("axis")));
    add(
        t,
        "SplitToSequence",
        "input #split?; axis=0 keepdims=1",
        c -> {
          if (!c.has("split") && !c.flag("keepdims")) {
            return of(c, Dims.values(c.k.unstack(c.in(0), c.axis("axis"))));
          } else if (c.has("split") && c.value("split").rank() > 0) {
            return of(c, Shaping.split(c, c.ints("split")));
          }
          long length = c.value(0).dim(c.axis("axis"));
          long each = c.has("split") ? c.positive("split") : 1;
          return of(
              c,
              Shaping.split(
                  c,
                  Dims.make(
                      Math.toIntExact((length + each - 1) / each),
                      i -> Math.min(each, length - i * each))));
        });
    t.addStructural(
        "SequenceMap",
        "inputs*; body!; *",
        c -> {
          List<List<Value>> rows =
              IntStream.range(0, c.value(0).items().size())
                  .mapToObj(
                      i ->
                          c.run.graph(
                              c.graph("body"),
                              c.values(0).stream()
                                  .map(input -> input.isSequence() ? input.items().get(i) : input)
                                  .toList()))
                  .toList();
          return IntStream.range(0, c.outputs())
              .mapToObj(i -> of(c, rows.stream().map(row -> row.get(i)).toList()))
              .toList();
        });
    add(t, "Optional", "input?; type", c -> c.has("input") ? c.value(0) : Value.NONE);
    add(
        t,
        "OptionalHasElement",
        "input?",
        c -> Value.of(Known.of(c.has("input") && !c.value(0).equals(Value.NONE))));
    add(
        t,
        "OptionalGetElement",
        "input",
        c -> {
          Dims.require(!c.value(0).equals(Value.NONE), "the optional is empty");
          return c.value(0);
        });
  }

  private static void add(Table t, String name, String signature, Function<Call, Value> formula) {
    t.addStructural(name, signature, c -> List.of(formula.apply(c)));
  }

  private static Value of(Call c, List<Value> items) {
    return Value.sequence(items.stream().map(c.run::hold).toList());
  }

  private static int position(Call c, int absent) {
    long position = c.integer("position", absent);
    return Math.toIntExact(position < 0 ? position + c.value(0).items().size() : position);
  }

  private static Value edited(Call c, Consumer<List<Value>> edit) {
    List<Value> items = new ArrayList<>(c.value(0).items());
    edit.accept(items);
    return Value.sequence(items);
  }
}
