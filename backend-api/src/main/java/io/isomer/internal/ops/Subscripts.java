package io.isomer.internal.ops;

import static io.isomer.internal.types.Checks.invalid;
import static io.isomer.internal.types.Checks.required;

import io.isomer.DType;
import io.isomer.Span;
import io.isomer.Tensor;
import io.isomer.internal.prims.Blocks;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** NumPy's basic indexing, with at most one tensor among the parts of the key. */
@Ops(Family.INDEXING)
public final class Subscripts {
  private static final Pattern SPAN =
      Pattern.compile("([+-]?\\d+)?:([+-]?\\d+)?(?::([+-]?\\d+)?)?");

  private Subscripts() {}

  private enum Marker {
    ELLIPSIS,
    NEW_AXIS
  }

  /**
   * Indexes a tensor as NumPy's {@code x[key]} does.
   *
   * <p>Axes that the key does not reach stay whole. Negative indices count from the end, and slices
   * are clipped to the axis. Each part of the key is one of:
   *
   * <ul>
   *   <li>an integer, which picks one index and drops the axis;
   *   <li>a {@code Span}, which is a slice;
   *   <li>a string in Python's notation, of one part or several: {@code "1:"}, {@code "::-1"},
   *       {@code "..., None, -1"};
   *   <li>a tensor: integers, whose shape replaces the axis, or a bool mask of one or more axes,
   *       which is read. Several tensors broadcast together.
   * </ul>
   *
   * <pre>{@code
   * k.getItem(k.zeros(2, 3, 4), 0, "1:, ::2"); // shape [2, 2]
   * }</pre>
   *
   * @param x a tensor of any shape and dtype
   * @param key the parts of the index, from the first axis on
   * @return the selected elements, in x's dtype
   * @throws IllegalArgumentException if an index is out of range, the key is malformed or names too
   *     many axes, a slice has a stride of 0, or a mask or the index tensors do not fit
   * @throws IllegalStateException if a bool mask is traced by {@code compile}, since its values
   *     decide the shape
   */
  @Op
  public static Value getItem(Value x, Object... key) {
    return select(x, key).of(x);
  }

  /**
   * Returns a copy of a tensor after NumPy's {@code x[key] = value}.
   *
   * <p>If the key names an element twice, the later value stays.
   *
   * <pre>{@code
   * k.setItem(k.arange(4), k.array(9), "::2"); // [9, 1, 9, 3]
   * }</pre>
   *
   * @param x a tensor of any shape and dtype, which is not changed
   * @param value the new elements; they are cast to x's dtype and broadcast to the shape of the
   *     selection
   * @param key the parts of the index, as for {@code getItem}: integers, {@code Span}s, strings in
   *     Python's notation and tensors
   * @return a tensor of x's shape and dtype
   * @throws IllegalArgumentException if {@code getItem} would throw on the key, value does not
   *     broadcast, or strings are mixed with numbers
   * @throws IllegalStateException if a bool mask is traced by {@code compile}, unless it is the
   *     whole key and value has one element
   */
  @Op
  public static Value setItem(Value x, Value value, Object... key) {
    return select(x, key).replace(x, value, Blocks::write);
  }

  /** As {@link #setItem}, with another way to write a block. */
  static Value assignItem(Value x, Value value, Object[] key, BlockWriter writer) {
    return select(x, required(key, "key")).replace(x, value, writer);
  }

  /** Gives a tensor with the block at a corner replaced. */
  public interface BlockWriter {
    Value write(Value x, Value corner, Value block);
  }

  private static Selection select(Value x, Object[] key) {
    return new Selection(
        x.type(),
        expanded(x, Arrays.stream(key).flatMap(part -> parse(x.context(), part)).toList()));
  }

  static int axesOf(Object part) {
    return part instanceof Marker
        ? 0
        : part instanceof Value mask && mask.dtype() == DType.BOOL ? mask.rank() : 1;
  }

  /** The parts with whole axes in place of the ellipsis, or else after them. */
  private static List<Object> expanded(Value x, List<Object> parts) {
    int named = parts.stream().mapToInt(Subscripts::axesOf).sum();
    if (named > x.rank()) {
      throw invalid("the key names " + named + " axes, but " + x.type() + " has " + x.rank());
    }
    if (parts.indexOf(Marker.ELLIPSIS) != parts.lastIndexOf(Marker.ELLIPSIS)) {
      throw invalid("a key takes at most one ellipsis");
    }
    List<Object> all = new ArrayList<>(parts);
    int at = parts.contains(Marker.ELLIPSIS) ? parts.indexOf(Marker.ELLIPSIS) : parts.size();
    all.remove(Marker.ELLIPSIS);
    all.addAll(at, Collections.nCopies(x.rank() - named, Span.all()));
    return all;
  }

  private static Stream<Object> parse(OpContext context, @Nullable Object part) {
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
      return Stream.of(context.use(tensor, "the key"));
    }
    if (part instanceof Span) {
      return Stream.of(part);
    }
    throw invalid(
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
      throw invalid(
          "\"" + text + "\" is not a 64-bit integer, a slice such as 1:-1:2, ... or None");
    }
  }

  private static @Nullable Long number(@Nullable String digits) {
    return digits == null ? null : Long.valueOf(digits);
  }
}
