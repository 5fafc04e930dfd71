package io.isomer.spark;

import static org.assertj.core.api.Assertions.assertThat;

import io.isomer.Backend;
import io.isomer.Backends;
import io.isomer.Memory;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.serializer.KryoSerializer;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/**
 * One session for all tests, with retries and a strict Kryo. Each test must leave no tensor open.
 */
abstract class OnSpark {
  static final SparkSession SPARK =
      SparkSession.builder()
          .master("local[2, 2]")
          .config("spark.driver.host", "127.0.0.1")
          .config("spark.driver.bindAddress", "127.0.0.1")
          .config("spark.ui.enabled", false)
          .config("spark.sql.shuffle.partitions", 2)
          .config("spark.serializer", KryoSerializer.class.getName())
          .config("spark.kryo.registrationRequired", true)
          .config("spark.kryo.registrator", IsomerKryoRegistrator.class.getName())
          .getOrCreate();

  /** For expected values, apart from the backend that jobs use. */
  Backend k;

  static void use(String backend) {
    SPARK.conf().set("spark.isomer.backend", backend);
  }

  @BeforeEach
  void open() {
    use("reference");
    k = Backends.load("reference");
  }

  @AfterEach
  void nothingIsLeft() throws InterruptedException {
    k.close();
    Memory memory = new BackendChoice(SPARK).get().memory();
    // Spark drops a broadcast in the background.
    for (int wait = 0; wait < 200 && memory.liveBytes() > 0; wait++) {
      Thread.sleep(25);
    }
    assertThat(List.of(memory.liveTensors(), memory.liveBytes())).containsOnly(0L);
  }

  /** The rows in just these partitions. */
  static Dataset<Row> frame(String schema, List<List<Row>> partitions) {
    JavaSparkContext context = JavaSparkContext.fromSparkContext(SPARK.sparkContext());
    List<Integer> numbers = IntStream.range(0, partitions.size()).boxed().toList();
    return SPARK.createDataFrame(
        context
            .parallelize(new ArrayList<>(numbers), numbers.size())
            .flatMap(i -> partitions.get(i).iterator()),
        StructType.fromDDL(schema));
  }
}
