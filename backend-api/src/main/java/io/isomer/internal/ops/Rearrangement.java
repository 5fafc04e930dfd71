package io.isomer.internal.ops;

import static io.isomer.internal.types.Checks.invalid;
import static io.isomer.internal.types.Checks.required;

import io.isomer.DataFormat;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Shapes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Rearranges a tensor by a pattern, as einops does. */
@Ops(Family.MANIPULATION)
public final class Rearrangement {
  private static final Pattern TOKEN = Pattern.compile("\\.\\.\\.|[\\p{L}\\d_]+|\\S");
  private static final String REST = "...";

  private Rearrangement() {}

  /**
   * Splits, reorders and merges axes by an einops pattern.
   *
   * <p>Parentheses group names into one axis, {@code ...} stands for the unnamed axes, and {@code
   * 1} for an axis of length 1.
   *
   * <pre>{@code
   * k.rearrange(k.zeros(2, 5, 12), "b t (h d) -> b h t d", Map.of("h", 3)); // shape [2, 3, 5, 4]
   * }</pre>
   *
   * @param tensor a tensor of any shape and dtype
   * @param pattern the axes of the input, then {@code ->}, then those of the result, with each name
   *     once on each side
   * @param axesLengths the lengths of all but one name in each group that is split; none by default
   * @return a tensor of the same dtype, with the shape on the right of the pattern
   * @throws IllegalArgumentException if the pattern is malformed or does not match the rank, or a
   *     length is missing, names no axis or does not fit
   */
  @Op
  public static Value rearrange(
      Value tensor,
      String pattern,
      @Default("Map.of()") Map<String, ? extends Number> axesLengths) {
    String[] sides = pattern.split("->", -1);
    if (sides.length != 2) {
      throw bad(pattern, "it needs one ->");
    }
    int unnamed = tensor.rank() + 1 - groups(pattern, sides[0], 1).size();
    List<List<String>> from = groups(pattern, sides[0], Math.max(0, unnamed));
    List<List<String>> to = groups(pattern, sides[1], Math.max(0, unnamed));
    if (from.size() != tensor.rank()) {
      throw bad(pattern, "it names " + from.size() + " axes of " + tensor.type());
    }
    List<String> before = from.stream().flatMap(List::stream).toList();
    List<String> after = to.stream().flatMap(List::stream).toList();
    if (Set.copyOf(before).size() != after.size()
        || before.size() != after.size()
        || !Set.copyOf(before).equals(Set.copyOf(after))) {
      throw bad(pattern, "each name must stand once on each side");
    }
    Map<String, Long> lengths = new HashMap<>();
    axesLengths.forEach(
        (name, length) -> {
          if (!before.contains(required(name, "a name"))) {
            throw bad(pattern, "it has no axis " + name);
          }
          lengths.put(name, Formulas.atLeast(0, required(length, name).longValue(), name));
        });
    IntStream.range(0, from.size())
        .forEach(axis -> infer(pattern, from.get(axis), tensor.dim(axis), lengths));
    return tensor
        .reshape(before.stream().mapToLong(name -> product(List.of(name), lengths)).toArray())
        .transpose(after.stream().mapToInt(before::indexOf).toArray())
        .reshape(to.stream().mapToLong(group -> product(group, lengths)).toArray());
  }

  /** The names within each axis. An ellipsis stands for this many. */
  private static List<List<String>> groups(String pattern, String side, int unnamed) {
    List<List<String>> groups = new ArrayList<>();
    boolean open = false;
    for (String token : TOKEN.matcher(side).results().map(MatchResult::group).toList()) {
      if (token.equals(open ? ")" : "(")) {
        open = !open;
        if (open) {
          groups.add(new ArrayList<>());
        }
      } else if (token.equals("1")
          || token.equals(REST)
          || Character.isLetter(token.codePointAt(0))) {
        for (String name :
            token.equals(REST)
                ? IntStream.range(0, unnamed).mapToObj(i -> REST + i).toList()
                : List.of(token)) {
          if (!open) {
            groups.add(new ArrayList<>());
          }
          if (!name.equals("1")) {
            groups.get(groups.size() - 1).add(name);
          }
        }
      } else {
        throw bad(pattern, token + " is out of place");
      }
    }
    if (open) {
      throw bad(pattern, "a bracket is not closed");
    }
    return groups;
  }

  private static void infer(
      String pattern, List<String> group, long length, Map<String, Long> lengths) {
    List<String> unknown = group.stream().filter(name -> !lengths.containsKey(name)).toList();
    long known = product(group, lengths);
    if (unknown.size() > 1) {
      throw bad(pattern, "give the lengths of all but one of " + unknown);
    }
    if (unknown.isEmpty() ? known != length : known == 0 || length % known != 0) {
      throw bad(
          pattern,
          "an axis of "
              + length
              + (unknown.isEmpty() ? " is not " : " does not divide by ")
              + known);
    }
    unknown.forEach(name -> lengths.put(name, length / known));
  }

  private static long product(List<String> names, Map<String, Long> lengths) {
    return names.stream()
        .mapToLong(name -> lengths.getOrDefault(name, 1L))
        .reduce(1, Shapes::product);
  }

  private static IllegalArgumentException bad(String pattern, String why) {
    return invalid("cannot follow \"" + pattern + "\": " + why);
  }

  /**
   * Moves each square block of pixels into the channels.
   *
   * <p>Channels last, the new channels are ordered by row in the block, column in the block and
   * then old channel, as in TensorFlow. Channels first, the old channel comes first, as in
   * PyTorch's {@code pixel_unshuffle}.
   *
   * @param x images of any dtype, of shape {@code [batch, height, width, channels]} when channels
   *     are last
   * @param blockSize the side b of a block
   * @param dataFormat whether the channels come after the spatial axes or before them; {@code
   *     CHANNELS_LAST} by default
   * @return a tensor of x's dtype and shape {@code [batch, height / b, width / b, channels * b *
   *     b]}, or its channels-first form
   * @throws IllegalArgumentException if x's rank is not 4, or blockSize is below 1 or does not
   *     divide the height and the width
   */
  @Op
  public static Value spaceToDepth(
      Value x, int blockSize, @Default("DataFormat.CHANNELS_LAST") DataFormat dataFormat) {
    return blocks(
        x,
        blockSize,
        dataFormat == DataFormat.CHANNELS_LAST
            ? "n (h p) (w q) c -> n h w (p q c)"
            : "n c (h p) (w q) -> n (c p q) h w");
  }

  /**
   * Spreads the channels into square blocks of pixels, which inverts {@code spaceToDepth}.
   *
   * <p>Channels first, it is PyTorch's {@code pixel_shuffle}.
   *
   * @param x images of any dtype, of shape {@code [batch, height, width, channels]} when channels
   *     are last
   * @param blockSize the side b of a block
   * @param dataFormat whether the channels come after the spatial axes or before them; {@code
   *     CHANNELS_LAST} by default
   * @return a tensor of x's dtype and shape {@code [batch, height * b, width * b, channels / (b *
   *     b)]}, or its channels-first form
   * @throws IllegalArgumentException if x's rank is not 4, blockSize is below 1, or its square does
   *     not divide the channels
   */
  @Op
  public static Value depthToSpace(
      Value x, int blockSize, @Default("DataFormat.CHANNELS_LAST") DataFormat dataFormat) {
    return blocks(
        x,
        blockSize,
        dataFormat == DataFormat.CHANNELS_LAST
            ? "n h w (p q c) -> n (h p) (w q) c"
            : "n (c p q) h w -> n c (h p) (w q)");
  }

  private static Value blocks(Value x, int size, String pattern) {
    Formulas.requireRank(x, 4, 4, "x");
    Formulas.atLeast(1, size, "block_size");
    return rearrange(x, pattern, Map.of("p", size, "q", size));
  }
}
