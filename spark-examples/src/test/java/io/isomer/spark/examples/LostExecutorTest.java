package io.isomer.spark.examples;

import static org.assertj.core.api.Assertions.assertThat;

import io.isomer.Backend;
import io.isomer.Backends;
import io.isomer.DType;
import io.isomer.spark.HostTensors;
import io.isomer.spark.SparkModel;
import io.isomer.spark.TensorColumn;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("long")
class LostExecutorTest {
  private static final int STEPS = 6;

  @Test
  void killingAnExecutorChangesNoResultAndLeaksNoTensor() throws Exception {
    try (Backend k = Backends.load("reference");
        ExecutorProcesses cluster = ExecutorProcesses.start("reference", 2)) {
      DigitsJob job = new DigitsJob(k);
      Process victim = cluster.processes().get(0);
      HostTensors trained =
          job.trainOn(
              cluster.spark,
              STEPS,
              (step, loss) -> {
                if (step == 2) {
                  assertThat(cluster.spark.sparkContext().statusTracker().getExecutorInfos())
                      .filteredOn(executor -> executor.cacheSize() > 0)
                      .hasSize(3);
                  // No wait: the next step's task is sent to it, and is lost with the rows that it
                  // cached.
                  victim.destroyForcibly();
                }
              });
      assertThat(victim.isAlive()).isFalse();
      assertThat(job.largestDifference(trained, job.trainHere(STEPS))).isLessThan(1e-9);
      assertThat(job.largestDifference(trained, job.trainHere(STEPS - 1))).isGreaterThan(1e-3);
      assertThat(bytesOnTheSurvivor(cluster.spark)).isZero();
    }
  }

  /** The count is taken as a model is traced, when its own input is all that it adds. */
  private static long bytesOnTheSurvivor(SparkSession spark) {
    try (SparkModel probe =
        SparkModel.broadcast(
            spark,
            HostTensors.of(Map.of()),
            (k, weights, x) -> k.fullLike(x.get(0), k.memory().liveBytes() - Long.BYTES))) {
      return probe
          .transform(
              spark.range(0, 1, 1, 1).toDF(),
              List.of(TensorColumn.of("id", DType.INT64)),
              TensorColumn.of("bytes", DType.INT64),
              1)
          .head()
          .getLong(1);
    }
  }
}
