package io.isomer.codegen;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A doc comment, split at its block tags.
 *
 * @param description the text before the first tag
 * @param parameters the text of each {@code @param}, by name
 * @param others the other tags, whole
 */
record Javadoc(String description, Map<String, String> parameters, List<String> others) {
  static Javadoc parse(@Nullable String comment) {
    List<String> blocks =
        List.of(
            (comment == null ? "" : comment).split("(?m)^\\s*(?=@(param|return|throws|see) )", -1));
    Map<String, String> parameters = new LinkedHashMap<>();
    List<String> tags = blocks.stream().skip(1).map(String::strip).toList();
    for (String tag : tags) {
      String[] words = tag.split("\\s+", 3);
      if (words[0].equals("@param") && words.length == 3) {
        parameters.put(words[1], words[2]);
      }
    }
    return new Javadoc(
        blocks.get(0).strip(),
        parameters,
        tags.stream().filter(tag -> !tag.startsWith("@param")).toList());
  }

  boolean has(String tag) {
    return others.stream().anyMatch(other -> other.startsWith(tag));
  }

  static String comment(String text) {
    return text.lines()
        .map(line -> (" * " + line.replaceFirst("^ ", "")).stripTrailing())
        .collect(Collectors.joining("\n", "/**\n", "\n */\n"));
  }
}
