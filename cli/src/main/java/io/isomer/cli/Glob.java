package io.isomer.cli;

import io.isomer.conformance.internal.data.Text;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Collectors;

/** Shell-style patterns for tensor names. A star also matches dots and slashes. */
final class Glob {
  private static final Pattern TOKEN =
      Pattern.compile("\\*+|\\[(!?)([^\\[\\]\\\\&^]+)]|.", Pattern.DOTALL);

  private Glob() {}

  /** Takes {@code *}, {@code ?}, {@code [0-3]} and {@code [!0-3]}. A name always matches itself. */
  static Predicate<String> compile(String glob) {
    String regex =
        TOKEN
            .matcher(glob)
            .results()
            .map(
                token -> {
                  if (token.group(2) != null) {
                    return (token.group(1).isEmpty() ? "[" : "[^") + token.group(2) + "]";
                  }
                  return token.group().startsWith("*")
                      ? ".*"
                      : token.group().equals("?") ? "." : Pattern.quote(token.group());
                })
            .collect(Collectors.joining());
    try {
      return Pattern.compile(regex, Pattern.DOTALL).asMatchPredicate().or(glob::equals);
    } catch (PatternSyntaxException e) {
      throw new IllegalArgumentException(
          "--only " + Text.quoted(glob) + " has a range that runs backwards", e);
    }
  }
}
