package io.isomer.files;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads the Python literal that heads a .npy file. Values are maps, lists, strings, booleans, longs
 * and {@link Word}s. Nothing is ever evaluated.
 */
final class PythonLiteral {
  static final int MAX_DEPTH = 32;
  static final int MAX_LIST = 65_536;
  private static final int MAX_WORD = 400;

  /** Python 2 wrote an L after a long. */
  private static final Pattern INTEGER = Pattern.compile("(-?[0-9]+)L?");

  private static final Pattern OTHER_WORD = Pattern.compile("null|None|-?[0-9][0-9.eE+-]*L?");

  /** A value that no header has a use for: null, a fraction, or an integer past 64 bits. */
  record Word(String text) {
    @Override
    public String toString() {
      return text;
    }
  }

  private final String text;
  private int at;

  private PythonLiteral(String text) {
    this.text = text;
  }

  static Map<String, Object> parse(String text) throws TensorFileException {
    PythonLiteral parser = new PythonLiteral(text);
    parser.expect('{');
    Map<String, Object> header = parser.map(1);
    parser.skipSpace();
    if (parser.at < text.length()) {
      throw parser.expected("the end");
    }
    return header;
  }

  private Object value(int depth) throws TensorFileException {
    if (depth > MAX_DEPTH) {
      throw Faults.badHeader("it nests more than " + MAX_DEPTH + " deep");
    }
    if (accept('{')) {
      return map(depth);
    }
    if (accept('[')) {
      return list(']', depth);
    }
    if (accept('(')) {
      return list(')', depth);
    }
    return atString() ? string() : word();
  }

  private Map<String, Object> map(int depth) throws TensorFileException {
    Map<String, Object> map = new LinkedHashMap<>();
    while (!accept('}')) {
      if (!atString()) {
        throw expected("a quoted key");
      }
      String key = string();
      expect(':');
      if (map.put(key, value(depth + 1)) != null) {
        throw Faults.badHeader("the key " + Faults.quote(key) + " appears twice");
      }
      if (!accept(',')) {
        expect('}');
        break;
      }
    }
    return map;
  }

  private List<Object> list(char end, int depth) throws TensorFileException {
    List<Object> list = new ArrayList<>();
    while (!accept(end)) {
      if (list.size() == MAX_LIST) {
        throw Faults.badHeader("a list has more than " + MAX_LIST + " items");
      }
      list.add(value(depth + 1));
      if (!accept(',')) {
        expect(end);
        break;
      }
    }
    return list;
  }

  /** Whether a string comes next, moving past Python 2's u prefix. */
  private boolean atString() {
    skipSpace();
    if (text.startsWith("u'", at)) {
      at++;
    }
    return text.startsWith("'", at) || text.startsWith("\"", at);
  }

  private String string() throws TensorFileException {
    char quote = next();
    StringBuilder string = new StringBuilder();
    for (char c = next(); c != quote; c = next()) {
      string.append(c == '\\' ? escape() : c);
    }
    return string.toString();
  }

  private char escape() throws TensorFileException {
    char c = next();
    return switch (c) {
      case '"', '\'', '\\', '/' -> c;
      case 'b' -> '\b';
      case 'f' -> '\f';
      case 'n' -> '\n';
      case 'r' -> '\r';
      case 't' -> '\t';
      case 'u' -> hex(4);
      case 'x' -> hex(2);
      default -> throw expected("an escape");
    };
  }

  private char hex(int digits) throws TensorFileException {
    int code = 0;
    for (int i = 0; i < digits; i++) {
      char digit = next();
      if (!HexFormat.isHexDigit(digit)) {
        throw expected("a hexadecimal digit");
      }
      code = code * 16 + HexFormat.fromHexDigit(digit);
    }
    return (char) code;
  }

  private Object word() throws TensorFileException {
    int start = at;
    while (at < text.length()
        && at - start < MAX_WORD
        && (Character.isLetterOrDigit(text.charAt(at)) || "+-.".indexOf(text.charAt(at)) >= 0)) {
      at++;
    }
    String word = text.substring(start, at);
    Matcher integer = INTEGER.matcher(word);
    if (integer.matches()) {
      BigInteger number = new BigInteger(integer.group(1));
      return number.bitLength() < Long.SIZE ? number.longValue() : new Word(word);
    }
    if (word.equalsIgnoreCase("true") || word.equalsIgnoreCase("false")) {
      return Boolean.valueOf(word);
    }
    if (OTHER_WORD.matcher(word).matches()) {
      return new Word(word);
    }
    at = start;
    throw expected("a value");
  }

  private char next() throws TensorFileException {
    if (at == text.length()) {
      throw expected("a closing quote");
    }
    return text.charAt(at++);
  }

  private boolean accept(char c) {
    skipSpace();
    boolean found = at < text.length() && text.charAt(at) == c;
    if (found) {
      at++;
    }
    return found;
  }

  private void expect(char c) throws TensorFileException {
    if (!accept(c)) {
      throw expected("'" + c + "'");
    }
  }

  private void skipSpace() {
    while (at < text.length() && " \t\r\n".indexOf(text.charAt(at)) >= 0) {
      at++;
    }
  }

  private TensorFileException expected(String what) {
    return Faults.badHeader("expected " + what + " at character " + at);
  }
}
