package io.isomer.benchmarks;

import java.util.List;

/** The most time that a backend may take on a row, as a multiple of a baseline's. */
record Target(double limit, String baseline) {
  private static final String BEST_PEER = "best peer";

  static List<Target> of(String backend, Row row) {
    return backend.equals("tensorflow") ? tensorFlow(row) : reference(row);
  }

  private static List<Target> tensorFlow(Row row) {
    if (row.size() == Row.SMALL && (row.work() == Work.ADD || row.work() == Work.CAST_FLOAT64)) {
      return List.of(new Target(0.2, "tf-java"), new Target(1.3, "bare"));
    }
    return switch (row.work()) {
      case VIEW, VIEW_BYTES -> List.of(new Target(1.3, "bare"));
      case RESHAPE -> List.of(new Target(1.3, "bare"), new Target(0.25, "tf-java"));
      case CAST_FLOAT64, CAST_BFLOAT16, ZEROS_LIKE, FULL_LIKE, ADD ->
          List.of(new Target(0.25, BEST_PEER), new Target(1, "numpy"));
      case ARANGE, CAST_INT32 -> List.of(new Target(0.6, BEST_PEER));
      case UPLOAD -> List.of(new Target(1.5, "arraycopy"));
      case DOWNLOAD -> List.of(new Target(1.2, BEST_PEER));
      case MATMUL, SUM, SOFTMAX, CONV -> List.of(new Target(1.1, "bare"));
      case DIGITS -> List.of(new Target(row.size() == 1 ? 0.5 : 1, "tf-java"));
      case START -> List.of(new Target(1.1, "tf-java"));
    };
  }

  private static List<Target> reference(Row row) {
    return switch (row.work()) {
      case VIEW, VIEW_BYTES, RESHAPE -> List.of(new Target(0.25, BEST_PEER));
      case CAST_FLOAT64, CAST_BFLOAT16, ZEROS_LIKE, FULL_LIKE, ADD ->
          List.of(new Target(row.size() == Row.SMALL ? 0.25 : 1, BEST_PEER));
      case ARANGE, CAST_INT32 -> List.of(new Target(0.6, BEST_PEER));
      case UPLOAD -> List.of(new Target(2.5, "arraycopy"));
      case DOWNLOAD -> List.of(new Target(1.5, BEST_PEER));
      case MATMUL -> List.of(new Target(6, BEST_PEER));
      case START -> List.of(new Target(0.25, "tf-java"));
      case SUM, SOFTMAX, CONV, DIGITS -> List.of();
    };
  }

  /** The backend's time over the baseline's. A view is held against the best peer's reshape. */
  double ratio(Results results, String backend, Row row) {
    Row peersRow =
        row.work() == Work.VIEW || row.work() == Work.VIEW_BYTES
            ? new Row(Work.RESHAPE, row.size())
            : row;
    return results.get(backend, row)
        / (baseline.equals(BEST_PEER)
            ? results.bestPeer(peersRow, "")
            : results.get(baseline, row));
  }
}
