package io.isomer.cli;

/** Builds HTML from templates, in which every value is escaped. */
final class Markup {
  private final StringBuilder text = new StringBuilder();

  /** Appends a trusted template, with a value in place of each {@code {}}. */
  void add(String template, Object... values) {
    int from = 0;
    for (Object value : values) {
      int hole = template.indexOf("{}", from);
      text.append(template, from, hole).append(escape(value.toString()));
      from = hole + 2;
    }
    text.append(template, from, template.length());
  }

  private static String escape(String value) {
    return legal(value)
        .replace("&", "&amp;")
        .replace("<", "&lt;")
        .replace(">", "&gt;")
        .replace("\"", "&quot;");
  }

  /** Spells out the characters that XML forbids even as references. */
  static String legal(String value) {
    return Terminal.printableLines(value).replace("\ufffe", "\\ufffe").replace("\uffff", "\\uffff");
  }

  @Override
  public String toString() {
    return text.toString();
  }
}
