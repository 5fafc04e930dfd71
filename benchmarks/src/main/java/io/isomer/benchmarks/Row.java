package io.isomer.benchmarks;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Some work at some size: a count of elements or, for the digits, of images. */
record Row(Work work, int size) {
  static final int SMALL = 16;
  static final int MILLION = 1 << 20;
  static final int LARGE = 16 * MILLION;

  /** The work that streams through a large tensor. */
  static final List<Work> STREAMING =
      List.of(
          Work.CAST_FLOAT64,
          Work.CAST_BFLOAT16,
          Work.ZEROS_LIKE,
          Work.FULL_LIKE,
          Work.ADD,
          Work.ARANGE,
          Work.CAST_INT32,
          Work.UPLOAD,
          Work.DOWNLOAD,
          Work.SUM,
          Work.SOFTMAX);

  static final Row START = new Row(Work.START, 0);

  /** The rows that every library is asked for. */
  static List<Row> compared() {
    List<Row> rows = new ArrayList<>();
    for (Work work : List.of(Work.VIEW, Work.VIEW_BYTES, Work.RESHAPE)) {
      rows.add(new Row(work, SMALL));
      rows.add(new Row(work, LARGE));
    }
    rows.addAll(List.of(new Row(Work.CAST_FLOAT64, SMALL), new Row(Work.ADD, SMALL)));
    STREAMING.forEach(work -> rows.add(new Row(work, LARGE)));
    rows.addAll(
        List.of(
            new Row(Work.MATMUL, 0),
            new Row(Work.CONV, 0),
            new Row(Work.DIGITS, 1),
            new Row(Work.DIGITS, 256)));
    return rows;
  }

  /** The rows that show how Isomer's cost grows. */
  static List<Row> scaled() {
    return Stream.of(MILLION, 10 * LARGE)
        .flatMap(size -> STREAMING.stream().map(work -> new Row(work, size)))
        .toList();
  }

  static Row parse(String key) {
    return new Row(
        Work.valueOf(key.substring(0, key.indexOf(':'))),
        Integer.parseInt(key.substring(key.indexOf(':') + 1)));
  }

  String key() {
    return work + ":" + size;
  }

  String title() {
    return size == 0
        ? work.title
        : work == Work.DIGITS
            ? "digits, batch of " + size
            : (size == SMALL ? "small " : "large ") + work.title;
  }
}
