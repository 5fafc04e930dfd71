package io.isomer.internal.rules;

import static io.isomer.internal.types.Checks.refuse;
import static io.isomer.internal.types.Checks.required;

import io.isomer.DType;
import io.isomer.Span;
import io.isomer.Tensor;
import io.isomer.internal.data.JavaData;
import io.isomer.internal.data.Reader;
import io.isomer.internal.runtime.Frame;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Shapes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** NumPy's basic indexing, with at most one tensor among the parts of the key. */
public final class Subscripts {
  private static final Pattern SPAN =
      Pattern.compile("([+-]?\\d+)?:([+-]?\\d+)?(?::([+-]?\\d+)?)?");

  private enum Marker {
    ELLIPSIS,
    NEW_AXIS
  }

  private Subscripts() {}

  public static Value getItem(Value x, Object[] key) {
    List<Object> parts =
        expanded(
            x,
            Arrays.stream(required(key, "key")).flatMap(part -> parse(x.frame(), part)).toList());
    long[] starts = new long[x.rank()];
    long[] steps = Shapes.withRank(new long[0], x.rank());
    long[] counts = x.dims();
    List<Long> dims = new ArrayList<>();
    Value picker = null;
    int pickedAxis = 0;
    int axis = 0;
    for (Object part : parts) {
      if (part instanceof Long index) {
        if (index < -x.dim(axis) || index >= x.dim(axis)) {
          throw refuse("index " + index + " is out of range for axis " + axis + " of " + x.type());
        }
        starts[axis] = index < 0 ? index + x.dim(axis) : index;
        counts[axis] = 1;
      } else if (part instanceof Span span) {
        long length = x.dim(axis);
        steps[axis] = Math.max(span.step(), -Long.MAX_VALUE);
        starts[axis] = end(span.start(), span, length, span.step() > 0 ? 0 : length - 1);
        long distance =
            (end(span.stop(), span, length, span.step() > 0 ? length : -1) - starts[axis])
                * Long.signum(span.step());
        counts[axis] = distance <= 0 ? 0 : (distance - 1) / Math.abs(steps[axis]) + 1;
        dims.add(counts[axis]);
      } else if (part instanceof Value tensor) {
        picker = tensor.dtype() == DType.BOOL ? placesOf(tensor, x, axis) : tensor;
        pickedAxis = dims.size();
        dims.add(x.type().size(axis, axis + axesOf(part)));
      } else {
        dims.add(1L);
      }
      axis += axesOf(part);
    }
    Value cut =
        x.slice(starts, steps, counts).reshape(dims.stream().mapToLong(Long::longValue).toArray());
    if (picker == null) {
      return cut;
    }
    Value picked = IndexingRules.take(cut, picker, pickedAxis);
    return areTogether(parts) ? picked : toFront(picked, pickedAxis, picker.rank());
  }

  private static long end(@Nullable Long given, Span span, long length, long fallback) {
    if (span.step() == 0) {
      throw refuse("the step of a slice is zero");
    }
    long lowest = span.step() > 0 ? 0 : -1;
    return given == null
        ? fallback
        : Math.max(lowest, Math.min(given < 0 ? given + length : given, length + lowest));
  }

  /** As in NumPy, a tensor's axes go first if a slice stands between it and an integer. */
  private static boolean areTogether(List<Object> parts) {
    IntSummaryStatistics places =
        IntStream.range(0, parts.size())
            .filter(i -> parts.get(i) instanceof Long || parts.get(i) instanceof Value)
            .summaryStatistics();
    return places.getMax() - places.getMin() < places.getCount();
  }

  private static Value toFront(Value x, int first, int count) {
    return x.transpose(
        IntStream.range(0, x.rank())
            .map(i -> i < count ? first + i : i - count < first ? i - count : i)
            .toArray());
  }

  private static Value placesOf(Value mask, Value x, int axis) {
    if (!Arrays.equals(mask.dims(), Arrays.copyOfRange(x.dims(), axis, axis + mask.rank()))) {
      throw refuse("the mask " + mask.type() + " does not fit " + x.type() + " from axis " + axis);
    }
    boolean[] flags = new Reader(mask).booleans();
    return JavaData.of(
            x.frame(), IntStream.range(0, flags.length).filter(i -> flags[i]).toArray(), null)
        .make();
  }

  private static int axesOf(Object part) {
    return part instanceof Marker
        ? 0
        : part instanceof Value mask && mask.dtype() == DType.BOOL ? mask.rank() : 1;
  }

  /** The parts with whole axes in place of the ellipsis, or else after them. */
  private static List<Object> expanded(Value x, List<Object> parts) {
    int named = parts.stream().mapToInt(Subscripts::axesOf).sum();
    if (named > x.rank()) {
      throw refuse("the key names " + named + " axes, but " + x.type() + " has " + x.rank());
    }
    if (parts.indexOf(Marker.ELLIPSIS) != parts.lastIndexOf(Marker.ELLIPSIS)
        || parts.stream().filter(Value.class::isInstance).count() > 1) {
      throw refuse("a key takes at most one ellipsis and one tensor");
    }
    List<Object> all = new ArrayList<>(parts);
    int at = parts.contains(Marker.ELLIPSIS) ? parts.indexOf(Marker.ELLIPSIS) : parts.size();
    all.remove(Marker.ELLIPSIS);
    all.addAll(at, Collections.nCopies(x.rank() - named, Span.all()));
    return all;
  }

  private static Stream<Object> parse(Frame frame, @Nullable Object part) {
    if (part instanceof String text) {
      return Arrays.stream(text.split(",", -1)).map(item -> parse(item.strip()));
    }
    if (part instanceof Integer
        || part instanceof Long
        || part instanceof Short
        || part instanceof Byte) {
      return Stream.of(((Number) part).longValue());
    }
    if (part instanceof Tensor tensor) {
      return Stream.of(frame.use(tensor, "the key"));
    }
    if (part instanceof Span) {
      return Stream.of(part);
    }
    throw refuse(
        "a part of the key is "
            + (part == null ? "null" : "a " + part.getClass().getTypeName())
            + ", not an integer, a Span, a string or a tensor");
  }

  private static Object parse(String text) {
    if (text.equals("...") || text.equals("None")) {
      return text.equals("None") ? Marker.NEW_AXIS : Marker.ELLIPSIS;
    }
    Matcher span =
        SPAN.matcher(
            String.join(":", Arrays.stream(text.split(":", -1)).map(String::strip).toList()));
    try {
      return span.matches()
          ? new Span(
              number(span.group(1)),
              number(span.group(2)),
              Objects.requireNonNullElse(number(span.group(3)), 1L))
          : Long.valueOf(text);
    } catch (NumberFormatException e) {
      throw refuse("\"" + text + "\" is not a 64-bit integer, a slice such as 1:-1:2, ... or None");
    }
  }

  private static @Nullable Long number(@Nullable String digits) {
    return digits == null ? null : Long.valueOf(digits);
  }
}
