package io.isomer.conformance.internal.fuzz;

import io.isomer.DType;
import io.isomer.conformance.internal.cases.Call;
import io.isomer.conformance.internal.data.HostTensor;
import io.isomer.conformance.internal.ops.Draw;
import io.isomer.conformance.internal.ops.Parameter;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes a failing call smaller and plainer, for as long as it still fails. */
final class Shrinker {
  private static final int MAX_ATTEMPTS = 3000;
  private static final int FEW_ELEMENTS = 40;

  private Shrinker() {}

  static Call shrink(Call start, Predicate<Call> fails) {
    Call best = start;
    int attempts = 0;
    Iterator<Supplier<Call>> candidates = candidates(best).iterator();
    while (candidates.hasNext() && attempts++ < MAX_ATTEMPTS) {
      Call candidate = candidates.next().get();
      if (!candidate.equals(best) && fails.test(candidate)) {
        best = candidate;
        candidates = candidates(best).iterator();
      }
    }
    return best;
  }

  private static List<Supplier<Call>> candidates(Call call) {
    List<Supplier<Call>> candidates = new ArrayList<>();
    List<HostTensor> tensors =
        call.args().values().stream()
            .flatMap(
                value -> value instanceof List<?> list ? list.stream() : Stream.ofNullable(value))
            .filter(HostTensor.class::isInstance)
            .map(HostTensor.class::cast)
            .distinct()
            .toList();
    for (HostTensor tensor : tensors) {
      for (int fromEnd = -tensor.type().rank(); fromEnd < 0; fromEnd++) {
        addCuts(candidates, call, tensor, fromEnd);
      }
    }
    call.args()
        .forEach(
            (name, value) -> {
              Parameter parameter = call.spec().parameter(name);
              if (!parameter.required()) {
                candidates.add(() -> without(call, name));
              }
              smaller(value).forEach(simpler -> candidates.add(() -> call.with(name, simpler)));
            });
    for (HostTensor tensor : tensors) {
      for (int i = 0;
          i < tensor.size() && tensor.size() <= FEW_ELEMENTS && tensor.dtype() != DType.STRING;
          i++) {
        int index = i;
        candidates.add(
            () -> mapTensors(call, each -> each.equals(tensor) ? zeroed(each, index) : each));
      }
    }
    return candidates;
  }

  /**
   * Cuts one axis: in every tensor that has its length there, or anywhere, or in this one alone.
   */
  private static void addCuts(
      List<Supplier<Call>> candidates, Call call, HostTensor tensor, int fromEnd) {
    long length = tensor.type().dim(fromEnd);
    Predicate<HostTensor> aligned =
        other -> other.type().rank() >= -fromEnd && other.type().dim(fromEnd) == length;
    if (length == 1) {
      candidates.add(
          () -> mapTensors(call, each -> aligned.test(each) ? squeezed(each, fromEnd) : each));
      return;
    }
    long half = length / 2;
    long[][] ranges =
        length == 0
            ? new long[0][]
            : new long[][] {
              {0, half},
              {half, length},
              {0, length - Math.max(1, length / 8)},
              {0, length - 1},
              {1, length}
            };
    for (long[] range : ranges) {
      candidates.add(
          () -> mapTensors(call, each -> aligned.test(each) ? cut(each, fromEnd, range) : each));
      candidates.add(
          () -> mapTensors(call, each -> each.equals(tensor) ? cut(each, fromEnd, range) : each));
      candidates.add(
          () ->
              mapTensors(
                  call,
                  each -> {
                    HostTensor cut = each;
                    for (int axis = -each.type().rank(); axis < 0; axis++) {
                      cut = each.type().dim(axis) == length ? cut(cut, axis, range) : cut;
                    }
                    return cut;
                  }));
    }
  }

  /** Integers nearer zero, and lists with an item fewer or smaller. */
  private static List<Object> smaller(@Nullable Object value) {
    List<Object> options = new ArrayList<>();
    if ((value instanceof Integer || value instanceof Long) && ((Number) value).longValue() != 0) {
      long whole = ((Number) value).longValue();
      options.add(Draw.narrowest(BigInteger.valueOf(whole / 2)));
      options.add(
          Draw.narrowest(
              BigInteger.valueOf(whole - Long.signum(whole) * Math.max(1, Math.abs(whole / 8)))));
    } else if (value instanceof List<?> list) {
      for (int i = 0; i < list.size(); i++) {
        List<Object> shorter = new ArrayList<>(list);
        shorter.remove(i);
        options.add(shorter);
        for (Object item : smaller(list.get(i))) {
          List<Object> changed = new ArrayList<>(list);
          changed.set(i, item);
          options.add(changed);
        }
      }
    }
    return options;
  }

  /** The call with each of its own tensors replaced. */
  static Call mapTensors(Call call, Function<HostTensor, Object> change) {
    Map<String, @Nullable Object> args = new LinkedHashMap<>();
    call.args().forEach((name, value) -> args.put(name, mapped(value, change)));
    return new Call(call.spec(), args);
  }

  private static @Nullable Object mapped(
      @Nullable Object value, Function<HostTensor, Object> change) {
    if (value instanceof List<?> list) {
      return list.stream().map(item -> mapped(item, change)).toList();
    }
    return value instanceof HostTensor tensor ? change.apply(tensor) : value;
  }

  private static Call without(Call call, String name) {
    Map<String, @Nullable Object> args = new LinkedHashMap<>(call.args());
    args.remove(name);
    return new Call(call.spec(), args);
  }

  private static HostTensor cut(HostTensor tensor, int fromEnd, long[] range) {
    long[] dims = tensor.type().dims();
    int axis = dims.length + fromEnd;
    long length = dims[axis];
    long kept = range[1] - range[0];
    long inner = tensor.type().size(axis + 1, dims.length);
    dims[axis] = kept;
    return tensor.gather(
        dims,
        i -> (int) ((i / inner / kept * length + i / inner % kept + range[0]) * inner + i % inner));
  }

  private static HostTensor squeezed(HostTensor tensor, int fromEnd) {
    int rank = tensor.type().rank();
    return tensor.gather(
        IntStream.range(0, rank)
            .filter(axis -> axis != rank + fromEnd)
            .mapToLong(tensor.type()::dim)
            .toArray(),
        i -> i);
  }

  private static HostTensor zeroed(HostTensor tensor, int index) {
    return HostTensor.ofParts(
        tensor.type(), part -> part / tensor.partsPerElement() == index ? 0 : tensor.bits(part));
  }
}
