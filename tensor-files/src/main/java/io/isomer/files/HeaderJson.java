package io.isomer.files;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** JSON to and from maps, lists, strings, booleans and numbers. Integers that fit are longs. */
final class HeaderJson {
  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          .enable(
              JsonReadFeature.ALLOW_TRAILING_COMMA,
              JsonReadFeature.ALLOW_SINGLE_QUOTES,
              JsonReadFeature.ALLOW_UNESCAPED_CONTROL_CHARS,
              JsonReadFeature.ALLOW_LEADING_ZEROS_FOR_NUMBERS)
          .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
          .streamReadConstraints(limits())
          .build();

  private HeaderJson() {}

  private static StreamReadConstraints limits() {
    StreamReadConstraints.Builder limits =
        StreamReadConstraints.builder()
            .maxNestingDepth(PythonLiteral.MAX_DEPTH)
            .maxStringLength(Safetensors.MAX_HEADER);
    try {
      return limits.maxNameLength(Safetensors.MAX_HEADER).build();
    } catch (NoSuchMethodError e) {
      // Spark 3.5 puts Jackson 2.15 first on the class path. That has no limit on names to raise.
      return limits.build();
    }
  }

  static Map<String, @Nullable Object> read(InputStream bytes) throws IOException {
    return read(FACTORY.createParser(bytes));
  }

  static Map<String, @Nullable Object> read(String text) throws IOException {
    return read(FACTORY.createParser(text));
  }

  private static Map<String, @Nullable Object> read(JsonParser parser) throws IOException {
    try (parser) {
      if (parser.nextToken() != JsonToken.START_OBJECT) {
        throw Faults.badHeader("expected '{' at its start");
      }
      Map<String, @Nullable Object> object = object(parser);
      if (!isAtEnd(parser)) {
        throw Faults.badHeader("expected the end after its last '}'");
      }
      return object;
    } catch (JsonProcessingException e) {
      throw Faults.badHeader(
          "not valid JSON: "
              + Faults.quote(
                  String.valueOf(e.getOriginalMessage())
                      .replaceAll("(?s)(, from `| \\(for |: enable ).*", "")));
    }
  }

  private static boolean isAtEnd(JsonParser parser) throws IOException {
    try {
      return parser.nextToken() == null;
    } catch (JsonProcessingException notEvenAToken) {
      return false;
    }
  }

  private static Map<String, @Nullable Object> object(JsonParser parser) throws IOException {
    Map<String, @Nullable Object> object = new LinkedHashMap<>();
    for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
      if (object.containsKey(key)) {
        throw Faults.badHeader("the key " + Faults.quote(key) + " appears twice");
      }
      parser.nextToken();
      object.put(key, value(parser));
    }
    return object;
  }

  private static @Nullable Object value(JsonParser parser) throws IOException {
    return switch (parser.currentToken()) {
      case START_OBJECT -> object(parser);
      case START_ARRAY -> {
        List<@Nullable Object> list = new ArrayList<>();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
          if (list.size() == PythonLiteral.MAX_LIST) {
            throw Faults.badHeader("a list has more than " + PythonLiteral.MAX_LIST + " items");
          }
          list.add(value(parser));
        }
        yield list;
      }
      case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT ->
          parser.getNumberValue() instanceof Integer small
              ? Long.valueOf(small)
              : (Object) parser.getNumberValue();
      case VALUE_TRUE, VALUE_FALSE -> parser.getBooleanValue();
      case VALUE_STRING -> parser.getText();
      default -> null;
    };
  }

  static JsonGenerator writer(Writer text) throws IOException {
    return FACTORY.createGenerator(text);
  }
}
