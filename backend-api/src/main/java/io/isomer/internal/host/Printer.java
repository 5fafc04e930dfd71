package io.isomer.internal.host;

import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.TensorType;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/** Lays a tensor out as NumPy's {@code print} does, reading only the elements that it shows. */
public final class Printer {
  private static final int ABRIDGE_ABOVE = 1000;
  private static final int EDGE_ITEMS = 3;
  private static final int MAX_SHOWN = 10_000;
  private static final int LINE_WIDTH = 75;
  private static final long GAP = -1;

  /** For each axis, the indices that are shown, with {@link #GAP} for those left out. */
  private final long[][] positions;

  private final Iterator<String> words;
  private final StringBuilder text = new StringBuilder();
  private int lineStart;

  private Printer(long[][] positions, List<String> words) {
    this.positions = positions;
    this.words = words.iterator();
  }

  public static String header(TensorType type, String device) {
    String dims =
        Arrays.stream(type.dims()).mapToObj(Long::toString).collect(Collectors.joining(", "));
    return "Tensor(shape=("
        + dims
        + (type.rank() == 1 ? "," : "")
        + "), dtype="
        + type.dtype()
        + ", device="
        + device
        + ")";
  }

  public static String values(Value value) {
    if (value.size() == 0) {
      return "[]";
    }
    long[][] positions = new long[value.rank()][];
    long[] shown = {0};
    for (int axis = 0; axis < positions.length; axis++) {
      long length = value.dim(axis);
      long[] here =
          value.size() > ABRIDGE_ABOVE && length > 2 * EDGE_ITEMS
              ? Shapes.splice(
                  LongStream.range(0, EDGE_ITEMS).toArray(),
                  EDGE_ITEMS,
                  0,
                  LongStream.concat(
                          LongStream.of(GAP), LongStream.range(length - EDGE_ITEMS, length))
                      .toArray())
              : LongStream.range(0, length).toArray();
      positions[axis] = here;
      shown =
          Arrays.stream(shown)
              .flatMap(
                  row ->
                      Arrays.stream(here)
                          .filter(position -> position != GAP)
                          .map(position -> row * length + position))
              .toArray();
      if (shown.length > MAX_SHOWN) {
        return "[...]";
      }
    }
    List<String> words = ElementText.of(value, shown);
    if (positions.length == 0) {
      return words.get(0).strip();
    }
    Printer printer = new Printer(positions, words);
    printer.block(0);
    return printer.text.toString();
  }

  private void block(int axis) {
    int axesLeft = positions.length - axis - 1;
    text.append('[');
    for (int i = 0; i < positions[axis].length; i++) {
      boolean gap = positions[axis][i] == GAP;
      if (axesLeft == 0) {
        word(gap ? "..." : words.next(), i == 0);
        continue;
      }
      if (i > 0) {
        newLines(axesLeft, axis + 1);
      }
      if (gap) {
        text.append("...");
      } else {
        block(axis + 1);
      }
    }
    text.append(']');
  }

  private void word(String word, boolean first) {
    if (!first) {
      text.append(' ');
      if (text.length() - lineStart + word.length() > LINE_WIDTH - positions.length) {
        newLines(1, positions.length);
      }
    }
    text.append(word);
  }

  private void newLines(int count, int indent) {
    while (text.charAt(text.length() - 1) == ' ') {
      text.setLength(text.length() - 1);
    }
    text.append("\n".repeat(count));
    lineStart = text.length();
    text.append(" ".repeat(indent));
  }
}
