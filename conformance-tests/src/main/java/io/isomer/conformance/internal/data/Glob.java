package io.isomer.conformance.internal.data;

import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;

/** A pattern in which * is any run of characters, slashes and dots included, and ? any one. */
public final class Glob implements Predicate<String> {
  private static final Pattern TOKEN =
      Pattern.compile("\\[(!?)([^\\[\\]\\\\&^]+)]|.", Pattern.DOTALL);

  @SuppressWarnings("UnnecessaryLambda") // It is known by its identity.
  private static final IntPredicate STAR = point -> false;

  private final String text;
  private final List<IntPredicate> tokens;

  private Glob(String text, Stream<IntPredicate> tokens) {
    this.text = text;
    this.tokens = tokens.toList();
  }

  /** For ids, in which a bracket is itself. */
  public static Glob of(String text) {
    return new Glob(text, text.codePoints().mapToObj(Glob::token));
  }

  /** For tensors' names, where {@code [0-3]} and {@code [!0-3]} are sets. */
  public static Glob withSets(String text) {
    return new Glob(
        text,
        TOKEN
            .matcher(text)
            .results()
            .map(
                token ->
                    token.group(2) == null
                        ? token(token.group().codePointAt(0))
                        : set(text, token)));
  }

  private static IntPredicate token(int point) {
    return point == '*' ? STAR : other -> point == '?' || point == other;
  }

  private static IntPredicate set(String text, MatchResult token) {
    try {
      Pattern members =
          Pattern.compile((token.group(1).isEmpty() ? "[" : "[^") + token.group(2) + "]");
      return point -> members.matcher(Character.toString(point)).matches();
    } catch (PatternSyntaxException e) {
      throw new IllegalArgumentException(
          "the pattern " + Text.quoted(text) + " has a range that runs backwards", e);
    }
  }

  /** A name always matches itself. Only the last star is ever retried, so no pattern is slow. */
  @Override
  public boolean test(String name) {
    int[] points = name.codePoints().toArray();
    int at = 0;
    int star = -1;
    int resume = 0;
    for (int i = 0; i < points.length; ) {
      if (at < tokens.size() && tokens.get(at) == STAR) {
        star = at++;
        resume = i;
      } else if (at < tokens.size() && tokens.get(at).test(points[i])) {
        at++;
        i++;
      } else if (star >= 0) {
        at = star + 1;
        i = ++resume;
      } else {
        return name.equals(text);
      }
    }
    return tokens.stream().skip(at).allMatch(token -> token == STAR) || name.equals(text);
  }
}
