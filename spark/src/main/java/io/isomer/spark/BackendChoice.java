package io.isomer.spark;

import io.isomer.Backend;
import io.isomer.Backends;
import java.io.Serializable;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.SparkSession;

/** Which backend a job uses. A JVM starts each once, and keeps it. */
final class BackendChoice implements Serializable {
  private static final long serialVersionUID = 1;
  private static final String THREADS = "isomer.tensorflow.threads";
  private static final Pattern LOCAL =
      Pattern.compile("local(?:\\[|-cluster\\[\\s*\\d+\\s*,\\s*)(\\d+).*");
  private static final Map<String, Backend> STARTED = new ConcurrentHashMap<>();

  /** Empty for the best one that starts. */
  private final String name;

  /** Of an executor; 0 if it has all of its machine's. */
  private final int cores;

  BackendChoice(SparkSession spark) {
    name = spark.conf().get("spark.isomer.backend", "").strip();
    cores = coresOf(spark.sparkContext().getConf());
  }

  static int coresOf(SparkConf conf) {
    String master = conf.get("spark.master");
    Matcher local = LOCAL.matcher(master);
    if (master.startsWith("local")) {
      return local.matches() ? Integer.parseInt(local.group(1)) : master.equals("local") ? 1 : 0;
    }
    return conf.getInt("spark.executor.cores", master.startsWith("spark://") ? 0 : 1);
  }

  Backend get() {
    return STARTED.computeIfAbsent(
        name,
        unused -> {
          System.getProperties().putIfAbsent(THREADS, String.valueOf(cores));
          return name.isEmpty() ? Backends.load() : Backends.load(name);
        });
  }
}
