package io.isomer.spark;

import io.isomer.Backend;
import io.isomer.CompileOptions;
import io.isomer.Compiled;
import io.isomer.Scope;
import io.isomer.Tensor;
import io.isomer.onnx.internal.AnyModel;
import java.io.Serializable;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/**
 * What is broadcast. An executor has one copy of it, which uploads its weights for the first task
 * and keeps them, with a program, for the rest. Spark closes a value as it drops it from memory.
 */
final class Shipment implements Serializable, AutoCloseable {
  private static final long serialVersionUID = 1;

  private final HostTensors weights;
  private final @Nullable PackedModel file;
  private transient @Nullable Loaded loaded;

  Shipment(HostTensors weights, @Nullable PackedModel file) {
    this.weights = weights;
    this.file = file;
  }

  static Broadcast<Shipment> broadcast(SparkSession spark, HostTensors weights) {
    return new Shipment(weights, null).broadcast(spark);
  }

  Broadcast<Shipment> broadcast(SparkSession spark) {
    return JavaSparkContext.fromSparkContext(spark.sparkContext()).broadcast(this);
  }

  /** The caller closes what it gets. Until then, Spark's dropping this frees nothing. */
  synchronized Loaded load(Backend k) {
    if (loaded == null) {
      try (Scope scope = k.scope()) {
        Map<String, Tensor> uploaded = weights.toTensors(k);
        uploaded.values().forEach(scope::detach);
        loaded = new Loaded(k, uploaded, file == null ? null : file.load(k));
      }
    }
    loaded.users.incrementAndGet();
    return loaded;
  }

  @Override
  public synchronized void close() {
    if (loaded != null) {
      loaded.close();
      loaded = null;
    }
  }

  /** Weights on a backend, until the last of their users is done. */
  static final class Loaded implements AutoCloseable {
    final Map<String, Tensor> weights;

    private final Backend k;
    private final AtomicInteger users = new AtomicInteger(1);
    private final Map<List<String>, Boolean> decided = new HashMap<>();
    private final @Nullable AnyModel file;
    private @Nullable Compiled program;

    private Loaded(Backend k, Map<String, Tensor> weights, @Nullable AnyModel file) {
      this.k = k;
      this.file = file;
      this.weights = Collections.unmodifiableMap(weights);
    }

    /** Every task brings the same function, and the first one's is compiled. */
    synchronized Compiled program(UnaryOperator<List<Tensor>> function) {
      if (program == null) {
        // A task that is tried again, or a run that is resumed, must round as the first did.
        program = k.compile(function, CompileOptions.defaults().withoutWarmUp());
      }
      return program;
    }

    AnyModel file() {
      return Objects.requireNonNull(file);
    }

    /** Runs a check until it has passed once for columns of these types. */
    void checkOnce(List<Tensor> columns, Runnable check) {
      decideOnce(
          columns,
          () -> {
            check.run();
            return true;
          });
    }

    /** Remembers an answer for columns of these types. */
    synchronized boolean decideOnce(List<Tensor> columns, BooleanSupplier question) {
      return decided.computeIfAbsent(
          columns.stream().map(x -> x.dtype() + " " + x.shape()).toList(),
          types -> question.getAsBoolean());
    }

    @Override
    public synchronized void close() {
      if (users.decrementAndGet() == 0) {
        weights.values().forEach(Tensor::close);
        if (program != null) {
          program.close();
        }
        if (file != null) {
          file.close();
        }
      }
    }
  }
}
