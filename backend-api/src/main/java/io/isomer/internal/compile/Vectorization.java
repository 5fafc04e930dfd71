package io.isomer.internal.compile;

import static io.isomer.internal.types.Checks.invalid;
import static io.isomer.internal.types.Checks.required;

import io.isomer.DType;
import io.isomer.Tensor;
import io.isomer.internal.prims.Batched;
import io.isomer.internal.runtime.ErrorMessages;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.TensorSpec;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Checks;
import io.isomer.internal.types.Lists;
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

/** The implementations of {@code vectorizedMap}, {@code vectorize} and {@code associativeScan}. */
public final class Vectorization {

  private static final String ARGUMENT = "\\((\\w+(,\\w+)*)?\\)";
  private static final String SIDE = ARGUMENT + "(," + ARGUMENT + ")*";

  private Vectorization() {}

  public static List<Tensor> vectorizedMap(
      OpContext context, UnaryOperator<List<Tensor>> function, List<Tensor> elements) {
    required(function, context.call() + ": function");
    List<Value> inputs = Callbacks.use(context, elements, "the list of elements", "an element");
    long count = ErrorMessages.as(context.call(), () -> length(inputs, 0));
    return Callbacks.publish(context, map(context, count, Batching.varying(inputs), function));
  }

  private static List<Value> map(
      OpContext context, long count, List<Batched> inputs, UnaryOperator<List<Tensor>> function) {
    return context.on(
        inputs.get(0).value().device(),
        () ->
            new Batching(context, count).map(inputs, own -> Callbacks.run(context, own, function)));
  }

  private static long length(List<Value> inputs, int axis) {
    long[] lengths =
        inputs.stream().mapToLong(x -> x.dim(Shapes.axis(axis, x.rank()))).distinct().toArray();
    if (lengths.length != 1) {
      throw invalid(
          "needs tensors of one length along axis "
              + axis
              + ", not "
              + Lists.map(inputs, Value::type));
    }
    Checks.indexable(lengths[0]);
    return lengths[0];
  }

  public static List<Tensor> vectorize(
      OpContext context,
      UnaryOperator<List<Tensor>> function,
      @Nullable String signature,
      List<Tensor> arguments) {
    List<Value> inputs = Callbacks.use(context, arguments, "the list of arguments", "an argument");
    List<long[]> cores = ErrorMessages.as(context.call(), () -> cores(signature, inputs));
    List<TensorType> leading =
        IntStream.range(0, inputs.size())
            .mapToObj(i -> leading(inputs.get(i), cores.get(i)))
            .toList();
    TensorType batch =
        ErrorMessages.as(
            context.call(),
            () ->
                leading.stream()
                    .reduce(Shapes::broadcast)
                    .orElseThrow(() -> invalid("needs at least one argument")));
    List<Batched> flat =
        IntStream.range(0, inputs.size())
            .mapToObj(
                i ->
                    context.on(
                        inputs.get(i).device(), () -> flat(inputs.get(i), cores.get(i), batch)))
            .toList();
    return Callbacks.publish(
        context,
        Lists.map(
            map(context, batch.size(), flat, function),
            result ->
                context.on(
                    result.device(),
                    () -> result.reshape(Shapes.splice(result.dims(), 0, 1, batch.dims())))));
  }

  private static TensorType leading(Value x, long[] core) {
    return TensorType.of(DType.BOOL, Arrays.copyOf(x.dims(), x.rank() - core.length));
  }

  /** Broadcasts the leading axes to the batch and merges them, unless they hold one entry. */
  private static Batched flat(Value x, long[] core, TensorType batch) {
    if (leading(x, core).size() == 1) {
      return new Batched(x.reshape(core), false);
    }
    Value all = x.broadcastTo(Shapes.splice(core, 0, 0, batch.dims()));
    return new Batched(all.reshape(Shapes.splice(core, 0, 0, batch.size())), true);
  }

  /** The core dimensions of each argument: the last ones, which the function sees. */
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
      throw invalid(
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
                throw invalid(
                    x.type() + " does not fit (" + terms.get(i) + ") in \"" + signature + "\"");
              }
              return core;
            })
        .toList();
  }

  public static List<Tensor> associativeScan(
      OpContext context,
      BinaryOperator<List<Tensor>> f,
      List<Tensor> elems,
      boolean reverse,
      int axis) {
    required(f, context.call() + ": f");
    List<Value> inputs = Callbacks.use(context, elems, "the list of elements", "an element");
    int at =
        ErrorMessages.as(
            context.call(),
            () -> {
              length(inputs, axis);
              if (axis < 0 && inputs.stream().map(Value::rank).distinct().count() > 1) {
                throw invalid("a negative axis needs tensors of one rank");
              }
              return Shapes.axis(axis, inputs.get(0).rank());
            });
    UnaryOperator<List<Value>> ordered =
        values -> reverse ? Lists.map(values, x -> x.flip(at)) : values;
    int count = inputs.size();
    return context.on(
        inputs.get(0).device(),
        () ->
            Callbacks.publish(
                context,
                ordered.apply(
                    Prefixes.of(
                        ordered.apply(inputs),
                        at,
                        (a, b) -> {
                          List<Value> combined =
                              Callbacks.run(
                                  context,
                                  Lists.join(a, b),
                                  both -> f.apply(both.subList(0, count), Lists.from(both, count)));
                          if (!TensorSpec.of(combined).equals(TensorSpec.of(a))) {
                            throw invalid(
                                context.call()
                                    + ": f must keep the types of its arguments, but "
                                    + TensorSpec.of(a)
                                    + " became "
                                    + TensorSpec.of(combined));
                          }
                          return combined;
                        }))));
  }
}
