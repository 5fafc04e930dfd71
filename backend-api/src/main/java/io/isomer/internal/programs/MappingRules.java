package io.isomer.internal.programs;

import static io.isomer.internal.types.Checks.refuse;
import static io.isomer.internal.types.Checks.required;

import io.isomer.DType;
import io.isomer.Tensor;
import io.isomer.internal.rules.Prefixes;
import io.isomer.internal.runtime.Frame;
import io.isomer.internal.runtime.Place;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.runtime.Wording;
import io.isomer.internal.types.Checks;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.TensorType;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The rules of the functions that run on many entries at once. */
public final class MappingRules {

  private static final String ARGUMENT = "\\((\\w+(,\\w+)*)?\\)";
  private static final String SIDE = ARGUMENT + "(," + ARGUMENT + ")*";

  private MappingRules() {}

  public static List<Tensor> vectorizedMap(
      Frame frame, UnaryOperator<List<Tensor>> function, List<Tensor> elements) {
    required(function, frame.call() + ": function");
    List<Value> inputs = Callbacks.use(frame, elements, "the list of elements", "an element");
    long count = Wording.as(frame.call(), () -> length(inputs, 0));
    return Callbacks.publish(frame, map(frame, count, Batching.varying(inputs), function));
  }

  private static List<Value> map(
      Frame frame, long count, List<Batched> inputs, UnaryOperator<List<Tensor>> function) {
    return frame.on(
        inputs.get(0).value().device(),
        () -> new Batching(frame, count).map(inputs, own -> Callbacks.run(frame, own, function)));
  }

  private static long length(List<Value> inputs, int axis) {
    long[] lengths =
        inputs.stream().mapToLong(x -> x.dim(Shapes.axis(axis, x.rank()))).distinct().toArray();
    if (lengths.length != 1) {
      throw refuse(
          "needs tensors of one length along axis "
              + axis
              + ", not "
              + Programs.map(inputs, Value::type));
    }
    Checks.indexable(lengths[0]);
    return lengths[0];
  }

  public static List<Tensor> vectorize(
      Frame frame,
      UnaryOperator<List<Tensor>> function,
      @Nullable String signature,
      List<Tensor> arguments) {
    List<Value> inputs = Callbacks.use(frame, arguments, "the list of arguments", "an argument");
    List<long[]> cores = Wording.as(frame.call(), () -> cores(signature, inputs));
    List<TensorType> leading =
        IntStream.range(0, inputs.size())
            .mapToObj(
                i ->
                    TensorType.of(
                        DType.BOOL,
                        Arrays.copyOf(
                            inputs.get(i).dims(), inputs.get(i).rank() - cores.get(i).length)))
            .toList();
    TensorType batch =
        Wording.as(
            frame.call(),
            () ->
                leading.stream()
                    .reduce(Shapes::broadcast)
                    .orElseThrow(() -> refuse("needs at least one argument")));
    List<Batched> flat =
        IntStream.range(0, inputs.size())
            .mapToObj(
                i ->
                    frame.on(
                        inputs.get(i).device(),
                        () ->
                            leading.get(i).size() == 1
                                ? new Batched(inputs.get(i).reshape(cores.get(i)), false)
                                : new Batched(
                                    inputs
                                        .get(i)
                                        .broadcastTo(
                                            Shapes.splice(cores.get(i), 0, 0, batch.dims()))
                                        .reshape(Shapes.splice(cores.get(i), 0, 0, batch.size())),
                                    true)))
            .toList();
    return Callbacks.publish(
        frame,
        Programs.map(
            map(frame, batch.size(), flat, function),
            result ->
                frame.on(
                    result.device(),
                    () -> result.reshape(Shapes.splice(result.dims(), 0, 1, batch.dims())))));
  }

  /** The last dimensions of each argument, which the function takes whole. */
  private static List<long[]> cores(@Nullable String signature, List<Value> inputs) {
    if (signature == null) {
      return Collections.nCopies(inputs.size(), new long[0]);
    }
    String plain = signature.replaceAll("\\s", "");
    List<String> terms =
        Pattern.compile(ARGUMENT)
            .matcher(plain.split("->", -1)[0])
            .results()
            .map(term -> Objects.requireNonNullElse(term.group(1), ""))
            .toList();
    if (!plain.matches(SIDE + "->" + SIDE) || terms.size() != inputs.size()) {
      throw refuse(
          "the signature \""
              + signature
              + "\" must be like (n),(n)->(), for "
              + inputs.size()
              + " arguments");
    }
    Map<String, Long> lengths = new HashMap<>();
    return IntStream.range(0, inputs.size())
        .mapToObj(
            i -> {
              String[] names = terms.get(i).isEmpty() ? new String[0] : terms.get(i).split(",", -1);
              Value x = inputs.get(i);
              long[] core =
                  Arrays.copyOfRange(x.dims(), Math.max(0, x.rank() - names.length), x.rank());
              if (core.length < names.length
                  || IntStream.range(0, core.length)
                      .anyMatch(
                          axis ->
                              lengths.computeIfAbsent(names[axis], name -> core[axis])
                                  != core[axis])) {
                throw refuse(
                    x.type() + " does not fit (" + terms.get(i) + ") in \"" + signature + "\"");
              }
              return core;
            })
        .toList();
  }

  public static List<Tensor> associativeScan(
      Frame frame, BinaryOperator<List<Tensor>> f, List<Tensor> elems, boolean reverse, int axis) {
    required(f, frame.call() + ": f");
    List<Value> inputs = Callbacks.use(frame, elems, "the list of elements", "an element");
    int at =
        Wording.as(
            frame.call(),
            () -> {
              length(inputs, axis);
              if (axis < 0 && inputs.stream().map(Value::rank).distinct().count() > 1) {
                throw refuse("a negative axis needs tensors of one rank");
              }
              return Shapes.axis(axis, inputs.get(0).rank());
            });
    UnaryOperator<List<Value>> ordered =
        values -> reverse ? Programs.map(values, x -> x.flip(at)) : values;
    int count = inputs.size();
    return frame.on(
        inputs.get(0).device(),
        () ->
            Callbacks.publish(
                frame,
                ordered.apply(
                    Prefixes.of(
                        ordered.apply(inputs),
                        at,
                        (a, b) -> {
                          List<Value> combined =
                              Callbacks.run(
                                  frame,
                                  Programs.join(a, b),
                                  both ->
                                      f.apply(both.subList(0, count), Programs.from(both, count)));
                          if (!Place.of(combined).equals(Place.of(a))) {
                            throw refuse(
                                frame.call()
                                    + ": f must keep the types of its arguments, but "
                                    + Place.of(a)
                                    + " became "
                                    + Place.of(combined));
                          }
                          return combined;
                        }))));
  }
}
