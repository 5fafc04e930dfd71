package io.isomer.benchmarks;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** The one JMH benchmark: a row of the table, on a library. */
@State(Scope.Thread)
public class TensorBenchmark {
  private static final Map<String, Library> STARTED = new ConcurrentHashMap<>();

  @Param("reference")
  public String library = "";

  @Param("ADD:16")
  public String row = "";

  private final Deque<AutoCloseable> inputs = new ArrayDeque<>();
  private Supplier<Object> unit = Object::new;

  static Library library(String name) {
    return STARTED.computeIfAbsent(name, Library::start);
  }

  @Setup
  public void prepare() {
    Row parsed = Row.parse(row);
    unit = library(library).prepare(parsed.work(), parsed.size(), inputs::push);
  }

  @Benchmark
  public Object run() {
    return unit.get();
  }

  @TearDown
  public void release() throws Exception {
    while (!inputs.isEmpty()) {
      inputs.pop().close();
    }
  }
}
