package io.isomer.djl.internal;

import ai.djl.Device;
import ai.djl.ndarray.BaseNDManager;
import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.types.DataType;
import ai.djl.ndarray.types.Shape;
import ai.djl.util.PairList;
import io.isomer.Backend;
import io.isomer.DType;
import io.isomer.Literal;
import io.isomer.Tensor;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Makes arrays, and closes them. */
public class IsomerManager extends BaseNDManager {
  IsomerManager(@Nullable NDManager parent, @Nullable Device device) {
    super(parent, device);
  }

  public static IsomerManager of(NDManager manager) {
    if (manager instanceof IsomerManager own) {
      return own;
    }
    throw new IllegalArgumentException(
        "expected the Isomer engine, but this is of "
            + manager.getClass().getSimpleName()
            + ": set -Dai.djl.default_engine=Isomer, or copy arrays with NDManager.from");
  }

  public Backend backend() {
    return getEngine().on(device);
  }

  <T> T call(Device on, Function<Call, T> body) {
    return Call.run(this, on, body);
  }

  private NDArray make(Function<Call, Tensor> value) {
    return call(device, call -> call.publish(value.apply(call)));
  }

  @Override
  public IsomerEngine getEngine() {
    return ((IsomerManager) parent).getEngine();
  }

  @Override
  public NDManager newSubManager(@Nullable Device on) {
    getEngine().on(on == null ? defaultDevice() : on);
    IsomerManager child = new IsomerManager(this, on);
    attachUncappedInternal(child.uid, child);
    return child;
  }

  @Override
  public ByteBuffer allocateDirect(int capacity) {
    return ByteBuffer.allocateDirect(capacity).order(ByteOrder.nativeOrder());
  }

  @Override
  public @Nullable NDArray from(@Nullable NDArray array) {
    if (array == null
        || (array instanceof IsomerArray own && own.getManager().getEngine() == getEngine())) {
      return array;
    }
    NDArray copy = make(call -> call.read(array));
    copy.setName(array.getName());
    return copy;
  }

  @Override
  public NDList load(Path path) {
    try (InputStream file = Files.newInputStream(path)) {
      return NDList.decode(this, file);
    } catch (IOException e) {
      throw new UncheckedIOException("cannot read " + path, e);
    }
  }

  @Override
  public NDArray create(Buffer data, Shape shape, DataType type) {
    return make(call -> call.fromBuffer(data, shape, type));
  }

  @Override
  public NDArray create(String[] data, Charset charset, Shape shape) {
    return make(call -> call.k.array(data, Types.shape(shape)));
  }

  @Override
  public NDArray zeros(Shape shape, DataType type) {
    return make(call -> call.k.zeros(Types.shape(shape), Types.dtype(type)));
  }

  @Override
  public NDArray ones(Shape shape, DataType type) {
    return make(call -> call.k.ones(Types.shape(shape), Types.dtype(type)));
  }

  @Override
  public NDArray full(Shape shape, int value) {
    return make(call -> call.k.full(Types.shape(shape), value, DType.INT32));
  }

  @Override
  public NDArray full(Shape shape, float value, DataType type) {
    return make(
        call ->
            call.k.broadcastTo(call.k.array(value).cast(Types.dtype(type)), Types.shape(shape)));
  }

  @Override
  public NDArray arange(int start, int stop, int step, DataType type) {
    return make(call -> call.k.arange(start, stop, step, Types.dtype(type)));
  }

  @Override
  public NDArray arange(float start, float stop, float step, DataType type) {
    return make(call -> call.k.arange(start, stop, step, DType.FLOAT64).cast(Types.dtype(type)));
  }

  @Override
  public NDArray eye(int rows, int cols, int k, DataType type) {
    return make(call -> call.k.eye(rows, cols, k, Types.dtype(type)));
  }

  @Override
  public NDArray linspace(float start, float stop, int num, boolean endpoint) {
    return make(call -> call.k.linspace(start, stop, num, endpoint, DType.FLOAT32));
  }

  @Override
  public NDArray randomInteger(long low, long high, Shape shape, DataType type) {
    return make(
        call ->
            call.k
                .random()
                .randint(
                    call.randomKey(),
                    Types.shape(shape),
                    Literal.of(low),
                    Literal.of(high),
                    DType.INT64)
                .cast(Types.dtype(type)));
  }

  @Override
  public NDArray randomPermutation(long n) {
    return make(call -> call.k.random().permutation(call.randomKey(), n).cast(DType.INT64));
  }

  @Override
  public NDArray randomUniform(float low, float high, Shape shape, DataType type) {
    return make(
        call ->
            call.k
                .random()
                .uniform(call.randomKey(), Types.shape(shape), Types.dtype(type), low, high));
  }

  @Override
  public NDArray randomNormal(float loc, float scale, Shape shape, DataType type) {
    return make(
        call ->
            call.k
                .random()
                .normal(call.randomKey(), Types.shape(shape), Types.dtype(type))
                .times(scale)
                .plus(loc));
  }

  @Override
  public NDArray truncatedNormal(float loc, float scale, Shape shape, DataType type) {
    return make(
        call ->
            call.k
                .random()
                .truncatedNormal(
                    call.randomKey(),
                    Literal.of(-2),
                    Literal.of(2),
                    Types.shape(shape),
                    Types.dtype(type))
                .times(scale)
                .plus(loc));
  }

  @Override
  public NDArray sampleNormal(NDArray mu, NDArray sigma) {
    return sampleNormal(mu, sigma, new Shape());
  }

  @Override
  public NDArray sampleNormal(NDArray mu, NDArray sigma, Shape shape) {
    int[] drawn = IntStream.range(-shape.dimension(), 0).toArray();
    return make(
        call -> {
          Backend k = call.k;
          Tensor means = call.read(mu).cast(DType.FLOAT32);
          Tensor noise =
              k.random()
                  .normal(
                      call.randomKey(), Types.shape(mu.getShape().addAll(shape)), means.dtype());
          return noise
              .times(k.expandDims(call.read(sigma).cast(means.dtype()), drawn))
              .plus(k.expandDims(means, drawn));
        });
  }

  @Override
  public NDArray samplePoisson(NDArray lam) {
    throw Types.unsupported("samplePoisson");
  }

  @Override
  public NDArray samplePoisson(NDArray lam, Shape shape) {
    return samplePoisson(lam);
  }

  @Override
  public NDArray sampleGamma(NDArray alpha, NDArray beta) {
    throw Types.unsupported("sampleGamma");
  }

  @Override
  public NDArray sampleGamma(NDArray alpha, NDArray beta, Shape shape) {
    return sampleGamma(alpha, beta);
  }

  @Override
  public NDArray randomMultinomial(int n, NDArray pValues) {
    throw Types.unsupported("randomMultinomial");
  }

  @Override
  public NDArray randomMultinomial(int n, NDArray pValues, Shape shape) {
    return randomMultinomial(n, pValues);
  }

  @Override
  public NDArray createCSR(Buffer data, long[] indptr, long[] indices, Shape shape) {
    throw Types.unsupported("createCSR");
  }

  @Override
  public NDArray createRowSparse(Buffer data, Shape dataShape, long[] indices, Shape shape) {
    throw Types.unsupported("createRowSparse");
  }

  @Override
  public NDArray createCoo(Buffer data, long[][] indices, Shape shape) {
    throw Types.unsupported("createCoo");
  }

  @Override
  public void invoke(String operation, NDArray[] src, NDArray[] dest, PairList<String, ?> params) {
    throw Types.unsupported("invoke(\"" + operation + "\")");
  }

  @Override
  public NDList invoke(String operation, NDList src, PairList<String, ?> params) {
    throw Types.unsupported("invoke(\"" + operation + "\")");
  }
}
