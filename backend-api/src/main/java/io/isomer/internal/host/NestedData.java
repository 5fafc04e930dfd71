package io.isomer.internal.host;

import static io.isomer.internal.types.Checks.invalid;

import io.isomer.DType;
import io.isomer.Tensor;
import io.isomer.internal.runtime.OpContext;
import io.isomer.spi.TensorType;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Flattens nested arrays and lists, and throws if they are ragged. */
final class NestedData {
  private final long[] dims;

  /** The type of the innermost arrays, if they are primitive; they are then the leaves. */
  private final @Nullable Primitive primitive;

  private final int[] index;
  private final List<Object> leaves = new ArrayList<>();

  private NestedData(long[] dims, @Nullable Primitive primitive) {
    this.dims = dims;
    this.primitive = primitive;
    this.index = new int[dims.length];
  }

  static JavaData read(OpContext context, Object root, @Nullable DType dtype) {
    // The first element at each depth sets the shape that the rest must have.
    List<Long> lengths = new ArrayList<>();
    Class<?> element = Object.class;
    for (Object node = root; node != null && length(node) >= 0; node = first(node)) {
      if (lengths.size() == TensorType.MAX_RANK) {
        throw invalid("the data is nested deeper than the rank limit of " + TensorType.MAX_RANK);
      }
      lengths.add((long) length(node));
      element = node.getClass().isArray() ? node.getClass().getComponentType() : Object.class;
    }
    for (;
        element.isArray() && lengths.get(lengths.size() - 1) == 0;
        element = element.getComponentType()) {
      lengths.add(0L);
    }
    if (element == char.class) {
      throw invalid("a char[] holds no numbers: pass a String");
    }
    long[] dims = lengths.stream().mapToLong(Long::longValue).toArray();
    Primitive primitive = Primitive.of(element);
    // Rows may be shared, so small data can describe a huge tensor.
    TensorType type =
        context.withinLimit(TensorType.of(primitive != null ? primitive.dtype : DType.BOOL, dims));
    Elements.requireNestable(type, primitive != null ? dims.length - 1 : dims.length);
    NestedData data = new NestedData(dims, primitive);
    data.visit(root, 0);
    if (primitive != null) {
      return JavaData.ofRows(context, type, primitive, data.leaves).castTo(dtype);
    }
    return JavaData.ofLiterals(
        context,
        dims,
        data.leaves,
        dtype == null && element == String.class ? DType.STRING : dtype);
  }

  private void visit(@Nullable Object node, int depth) {
    if (node == null) {
      throw invalid("the element is null, at index " + where(depth));
    }
    int length = length(node);
    if (node instanceof Tensor) {
      throw invalid("found a tensor at index " + where(depth) + ": join tensors with stack");
    }
    if (length != (depth == dims.length ? -1 : dims[depth])) {
      throw invalid(
          "the data is ragged: expected "
              + describe(depth == dims.length ? -1 : dims[depth])
              + " at index "
              + where(depth)
              + ", but found "
              + describe(length));
    }
    boolean row = primitive != null && depth == dims.length - 1;
    if (Primitive.of(node.getClass().getComponentType()) != (row ? primitive : null)
        || node instanceof char[]) {
      throw invalid(
          "the rows differ in type: found a "
              + node.getClass().getSimpleName()
              + " at index "
              + where(depth));
    }
    if (row || depth == dims.length) {
      leaves.add(node);
      return;
    }
    Object[] children = node instanceof List<?> list ? list.toArray() : (Object[]) node;
    for (int i = 0; i < length; i++) {
      index[depth] = i;
      visit(children[i], depth + 1);
    }
  }

  private String where(int depth) {
    return Arrays.toString(Arrays.copyOf(index, depth));
  }

  private static String describe(long length) {
    return length < 0 ? "a single value" : "a row of " + length;
  }

  /** The length of an array or list, and -1 for anything else. */
  private static int length(Object node) {
    return node instanceof List<?> list
        ? list.size()
        : node.getClass().isArray() ? Array.getLength(node) : -1;
  }

  private static @Nullable Object first(Object node) {
    return length(node) == 0
        ? null
        : node instanceof List<?> list ? list.get(0) : Array.get(node, 0);
  }
}
