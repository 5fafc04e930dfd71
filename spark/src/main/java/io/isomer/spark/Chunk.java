package io.isomer.spark;

import java.io.Serializable;

/** Rows of one batch, as a tensor for each column. After its own rows come copies of the last. */
final class Chunk implements Serializable {
  private static final long serialVersionUID = 1;

  final long batch;
  final int rows;
  final HostTensor[] columns;

  Chunk(long batch, int rows, HostTensor[] columns) {
    this.batch = batch;
    this.rows = rows;
    this.columns = columns;
  }
}
