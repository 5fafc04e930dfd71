package io.isomer.conformance.internal.run;

import io.isomer.conformance.internal.cases.Outcome;
import io.isomer.conformance.internal.data.HostTensor;
import io.isomer.conformance.internal.data.Tolerance;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Where two outcomes of the same form part.
 *
 * @param result which of the results
 * @param index the flat index of the first element that differs there
 * @param count how many of its elements differ
 */
public record Difference(int result, int index, int count) {
  /** The first difference that no allowance covers, or null. */
  static @Nullable Difference find(
      Outcome expected, Outcome got, Tolerance tolerance, List<Pair> allowances) {
    for (int result = 0; result < expected.tensors().size(); result++) {
      HostTensor wanted = expected.tensors().get(result);
      HostTensor actual = got.tensors().get(result);
      int which = result;
      int[] differing =
          IntStream.range(0, wanted.equals(actual) ? 0 : wanted.size())
              .filter(i -> !tolerance.accepts(wanted, actual, i))
              .filter(
                  i ->
                      allowances.stream()
                          .noneMatch(
                              pair ->
                                  tolerance.accepts(
                                      pair.expected().tensors().get(which),
                                      pair.got().tensors().get(which),
                                      i)))
              .toArray();
      if (differing.length > 0) {
        return new Difference(result, differing[0], differing.length);
      }
    }
    return null;
  }

  String describe(Outcome expected, Outcome got, Tolerance tolerance) {
    HostTensor wanted = expected.tensors().get(result);
    HostTensor actual = got.tensors().get(result);
    long[] place = wanted.type().dims();
    long rest = index;
    for (int axis = place.length - 1; axis >= 0; axis--) {
      long length = place[axis];
      place[axis] = rest % length;
      rest /= length;
    }
    return String.join(
        "\n",
        "first difference at index "
            + Arrays.toString(place)
            + " of "
            + (expected.kind() == Outcome.Kind.LIST ? "result " + result + ", " : "")
            + wanted.type()
            + "; "
            + count
            + " of "
            + wanted.size()
            + " differ"
            + (tolerance.isNumeric()
                ? " beyond rtol " + tolerance.rtol() + ", atol " + tolerance.atol()
                : ""),
        "expected " + wanted.describe(index) + " (" + wanted.describeBits(index) + ")",
        "got      " + actual.describe(index) + " (" + actual.describeBits(index) + ")");
  }

  /** Another way for an element to agree. */
  record Pair(Outcome expected, Outcome got) {}
}
