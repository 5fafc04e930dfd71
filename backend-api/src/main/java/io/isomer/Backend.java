package io.isomer;

import io.isomer.internal.calls.Calls;
import io.isomer.spi.Engine;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Makes tensors and computes with them. Get one from {@link Backends}.
 *
 * <p>Names, arguments and defaults are those of {@code keras.ops}. Every call returns a handle of
 * its own, on the device of its tensor arguments or, if it has none, on {@link #device()}. A
 * backend and its tensors may be used from any thread.
 *
 * <p>An invalid call throws {@link IllegalArgumentException}, with the same text on every backend.
 * A closed tensor or backend gives {@link IllegalStateException}, a lack of memory {@link
 * MemoryLimitException}, and a gap in a third party's backend {@link
 * UnsupportedOperationException}.
 *
 * <p>Do not implement this interface or its parts: they grow. A new backend is an {@link Engine}.
 */
public interface Backend
    extends CoreOps,
        CreationOps,
        ManipulationOps,
        IndexingOps,
        MathOps,
        LogicOps,
        StatisticsOps,
        SortingOps,
        ProductOps,
        NetworkOps,
        GradientOps,
        ControlOps,
        AutoCloseable {
  /** The name that {@link Backends#load(String)} knows it by. */
  default String name() {
    return info().name();
  }

  /** Its version, limits and settings. */
  BackendInfo info();

  /** Its devices, such as {@code cpu:0} and {@code gpu:0}, the default one first. */
  default List<String> devices() {
    return info().devices();
  }

  /** The device on which this binding makes new tensors. */
  String device();

  /**
   * The same backend, bound to another device. The binding owns nothing: closing it does nothing.
   */
  Backend on(String device);

  /** Opens a scope on this thread, which closes the tensors made inside it, on any device. */
  Scope scope();

  /** {@link #compile(UnaryOperator, CompileOptions)} with the default options. */
  default Compiled compile(UnaryOperator<List<Tensor>> function) {
    return compile(function, CompileOptions.defaults());
  }

  /**
   * The same function, run as one program. Its Java code runs once for each set of input dtypes and
   * shapes, on tensors that have no values yet. Tensors that it captures are constants; variables
   * are read and assigned at each call. The first call traces it twice, and throws if the traces
   * differ, since Java state such as a counter would be frozen.
   */
  default Compiled compile(UnaryOperator<List<Tensor>> function, CompileOptions options) {
    return Calls.compile(this, function, options);
  }

  /** Random numbers, on the device of each key. */
  default RandomOps random() {
    return Calls.random(this);
  }

  /** Linear algebra: systems of equations, factorisations and norms. */
  default LinalgOps linalg() {
    return Calls.linalg(this);
  }

  /** Fourier transforms. */
  default FftOps fft() {
    return Calls.fft(this);
  }

  /** Operations on images. */
  default ImageOps image() {
    return Calls.image(this);
  }

  /** The count and size of live tensors, the memory limit and leak tracking. */
  Memory memory();

  /** Frees every tensor that this backend made, once the calls now running have returned. */
  @Override
  void close();
}
