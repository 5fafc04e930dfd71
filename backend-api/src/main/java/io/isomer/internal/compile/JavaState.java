package io.isomer.internal.compile;

import io.isomer.DType;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.SavedValue;
import io.isomer.internal.runtime.Value;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Catches a function whose Java code has state, such as a counter, which its program would freeze:
 * two traces of one call differ.
 */
final class JavaState {
  private JavaState() {}

  static void requireNone(OpContext context, Specialization first, Specialization second) {
    String difference = difference(context, first, second);
    if (difference != null) {
      throw new IllegalStateException(
          "compile: the function depends on Java state that changes at each call, such as a counter or a java.util.Random, which compiling would freeze. It was traced twice, and "
              + difference
              + ". Pass what changes as an input, or keep it in a Variable; draw random numbers from a key with random()");
    }
  }

  private static @Nullable String difference(
      OpContext context, Specialization first, Specialization second) {
    String[] before = first.source().program().toString().lines().toArray(String[]::new);
    String[] after = second.source().program().toString().lines().toArray(String[]::new);
    int line = Arrays.mismatch(before, after);
    if (line >= 0) {
      return line == 0
          ? "it used other tensors the second time"
          : "`" + before[line].strip() + "` became `" + after[line].strip() + "`";
    }
    if (!first.access().equals(second.access())) {
      return "it used other variables the second time";
    }
    List<Value> constants = SavedValue.in(context, first.source().constants());
    List<Value> others = SavedValue.in(context, second.source().constants());
    for (int i = 0; i < constants.size(); i++) {
      if (!isSame(constants.get(i), others.get(i))) {
        return "a tensor " + constants.get(i).type() + " had other values the second time";
      }
    }
    return null;
  }

  private static boolean isSame(Value a, Value b) {
    if (a.node() == b.node() || a.identity().equals(b.identity())) {
      return true;
    }
    if (a.isTraced() || b.isTraced()) {
      return false;
    }
    return a.dtype() == DType.STRING
        ? Arrays.equals(a.downloadStrings(), b.downloadStrings())
        : checksum(a) == checksum(b);
  }

  private static long checksum(Value value) {
    CRC32C sum = new CRC32C();
    value.download(0, value.type().byteSize(), (offset, window) -> sum.update(window));
    return sum.getValue();
  }
}
