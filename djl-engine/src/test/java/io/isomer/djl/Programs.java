package io.isomer.djl;

import ai.djl.modality.cv.Image;
import ai.djl.modality.cv.MultiBoxPrior;
import ai.djl.modality.cv.util.NDImageUtils;
import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDArrays;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.index.NDIndex;
import ai.djl.ndarray.types.DataType;
import ai.djl.ndarray.types.Shape;
import ai.djl.ndarray.types.SparseFormat;
import ai.djl.nn.Activation;
import ai.djl.nn.convolutional.Conv1d;
import ai.djl.nn.convolutional.Conv2d;
import ai.djl.nn.convolutional.Conv3d;
import ai.djl.nn.core.Embedding;
import ai.djl.nn.norm.BatchNorm;
import ai.djl.nn.norm.LayerNorm;
import ai.djl.nn.pooling.Pool;
import ai.djl.nn.recurrent.RNN;
import ai.djl.training.GradientCollector;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Plain DJL code, for which {@link PyTorchRecorder} has kept the PyTorch engine's results. */
final class Programs {
  private final Map<String, Function<NDManager, NDList>> programs = new LinkedHashMap<>();

  static Map<String, Function<NDManager, NDList>> all() {
    Programs all = new Programs();
    all.dtypes();
    all.functions();
    all.arrangements();
    all.indexing();
    all.writes();
    new StatefulPrograms(all).add();
    all.windows();
    all.otherLayers();
    all.images();
    Networks.NAMES.forEach(
        name ->
            all.programs.put(
                "losses of " + name,
                m -> new NDList(m.create(Networks.losses(m.getEngine(), name)))));
    return all.programs;
  }

  private void dtypes() {
    List<DataType> types =
        List.of(DataType.UINT8, DataType.INT32, DataType.INT64, DataType.FLOAT32, DataType.FLOAT64);

    for (DataType type : types) {
      programs.put(
          "promotion of " + type,
          m -> {
            NDArray x = m.create(new int[] {1, 2, 7}).toType(type, true);
            NDList results =
                new NDList(
                    x.div(2),
                    x.mul(0.5),
                    x.mul(0.5f),
                    x.add(3L),
                    x.sum(),
                    x.prod(),
                    x.cumSum(),
                    x.sqrt(),
                    x.mod(3),
                    x.pow(2),
                    x.gt(1.5),
                    x.argMax(),
                    x.floor(),
                    x.max(),
                    x.sum().mul(0.5),
                    x.countNonzero());
            for (DataType other : types) {
              results.addAll(
                  new NDList(
                      x.add(x.toType(other, true)),
                      x.mul(m.create(2).toType(other, true)),
                      x.concat(x.toType(other, true))));
            }
            return results;
          });
    }
  }

  private void functions() {
    sloped("arithmetic", x -> x.mul(x.get(0)).sub(x.div(x.abs().add(1))).pow(2).mod(0.3f), 3, 4);
    sloped("extremes", x -> x.maximum(0.1f).minimum(x.flip(0)).clip(-0.4, 0.5).add(x.max()), 4, 3);
    sloped("functions", x -> x.abs().add(0.1f).gammaln().add(x.erfinv()).add(x.asin().tan()), 5);
    sloped("two arguments", x -> x.atan2(x.flip(0)).add(x.xlogy(x.exp())), 6);
    sloped(
        "reductions",
        x -> x.mean(new int[] {1}, true).mul(x.min(new int[] {-1}, true)).add(x.prod()),
        3,
        4);
    sloped("running", x -> x.cumSum(1).add(x.cumProd(0)).diff(1, 1), 3, 4);
    sloped(
        "norms",
        x -> x.norm(1, new int[] {0, 2}, true).add(x.norm()).add(x.normalize(3, 1, 1e-9)),
        2,
        3,
        4);
    sloped("softmax", x -> x.softmax(0).add(x.logSoftmax(-1)), 3, 4);
    sloped("order", x -> x.sort(0).add(x.median()).add(x.topK(1, 1, false, true).get(0)), 4, 4);
    sloped(
        "products",
        x -> x.matMul(x.get(0)).batchMatMul(x).add(x.get(1).add(x.getManager().eye(3)).inverse()),
        2,
        3,
        3);
    plain(
        "places",
        x ->
            new NDList(
                x.argSort(0, false),
                x.argMin(1),
                x.gt(0).nonzero(),
                x.topK(2, 0).get(1),
                x.percentile(30)),
        3,
        4);
    plain("unique", x -> x.mul(2).round().unique(true, true, true), 3, 4);
    plain(
        "spectra",
        x ->
            new NDList(
                x.fft(6).real(),
                x.fft(3, 0).ifft(3, 0).real(),
                x.rfft(10).irfft(8),
                x.fft2(new long[] {4, 4}).real(),
                x.stft(4, 2, true, x.getManager().hanningWindow(4), true, false)),
        3,
        8);
  }

  private void arrangements() {
    sloped(
        "joins",
        x -> x.stack(x.mul(2), 1).concat(x.expandDims(1), 1).swapAxes(0, -1).flatten(0, 1),
        2,
        3);
    sloped(
        "copies",
        x ->
            x.tile(new long[] {2, 1})
                .repeat(1, 2)
                .rotate90(1, new int[] {0, 1})
                .pad(new Shape(1, 2), 3),
        2,
        3);
    sloped("diagonal", x -> x.diagonal(1).broadcast(2, 3), 3, 4);
    plain(
        "splits",
        x -> x.split(2, 1).addAll(x.split(new long[] {1, 2})).addAll(new NDList(x.squeeze(0))),
        3,
        5);
  }

  private void indexing() {
    sloped("slices", x -> x.get("1:, ..., null, ::2").get("-1"), 3, 2, 5);
    sloped("integer and array", x -> x.get("1, :, {}", longs(x, 2, 0, 2)), 2, 4, 3);
    sloped("two arrays", x -> x.get("{}, :, {}", longs(x, 1, 0), longs(x, 2, -1)), 2, 4, 3);
    sloped("masks", x -> x.get(x.gt(0)).concat(x.booleanMask(x.lt(0))), 3, 4);
    sloped("pick", x -> x.get(new NDIndex().addAllDim().addPickDim(longs(x, 3, 0, 1))), 3, 4);
    sloped(
        "gather",
        x -> x.gather(longs(x, 3, 0, 1, 1).reshape(2, 2), 1).add(x.take(longs(x, 11, 2))),
        3,
        4);
    sloped(
        "scatter",
        x -> x.scatter(longs(x, 2, 0, 1, 1).reshape(2, 2), x.get("1:, 2:").mul(3), 0),
        3,
        4);
    sloped("where", x -> NDArrays.where(x.gt(0), x, x.exp()), 3, 4);
  }

  private void writes() {
    written("slice", x -> x.get("1:, ::2").addi(1));
    written("view of a view", x -> x.transpose().get(1).expandDims(0).muli(3));
    written("reshape", x -> x.reshape(2, 6).get("1, 2:").negi());
    written("reshape of a transpose", x -> x.transpose().reshape(12).negi());
    written("reshape of a row", x -> x.get(1).reshape(2, 2).negi());
    written("split", x -> x.split(2, 1).get(1).subi(x.get(":, :2")));
    written("duplicate", x -> x.duplicate().addi(1));
    written("array index", x -> x.get(longs(x, 0, 1)).addi(1));
    written("set number", x -> x.set(new NDIndex(":, 1"), 7));
    written("set row", x -> x.set(new NDIndex("::2"), x.get(1).mul(2)));
    written("set mask", x -> x.set(x.gt(0), 5f));
    written("set arrays", x -> x.set(new NDIndex("{}, 1:3", longs(x, 2, 0)), 9f));
    written("set function", x -> x.set(new NDIndex("0"), NDArray::square));
    sloped(
        "in place",
        x -> {
          NDArray y = x.mul(2);
          y.get("1:").addi(x.get(0));
          y.set(new NDIndex("0, 1"), 4);
          return y.square();
        },
        3,
        4);
  }

  private void windows() {
    Shape one = new Shape(1, 1);
    Shape two = new Shape(2, 2);
    Shape three = new Shape(3, 3);
    sloped(
        "activations",
        x ->
            Activation.gelu(x)
                .add(Activation.selu(x))
                .add(Activation.elu(x, 0.5f))
                .add(Activation.softPlus(x))
                .add(Activation.softSign(x))
                .add(Activation.leakyRelu(x, 0.1f))
                .add(Activation.mish(x)),
        7);
    sloped(
        "grouped convolution",
        x ->
            Conv2d.conv2d(
                    x,
                    like(x, 6, 2, 3, 2),
                    like(x, 6),
                    new Shape(2, 1),
                    new Shape(1, 2),
                    new Shape(1, 2),
                    2)
                .head(),
        2,
        4,
        6,
        5);
    sloped(
        "convolution weight",
        w -> Conv2d.conv2d(like(w, 2, 2, 7, 7), w, null, two, one, two).head(),
        3,
        2,
        3,
        3);
    sloped(
        "convolution 1d",
        x -> Conv1d.conv1d(x, like(x, 3, 2, 3), null, new Shape(1), new Shape(1)).head(),
        2,
        2,
        5);
    sloped("convolution 3d", x -> Conv3d.conv3d(x, like(x, 2, 2, 2, 2, 2)).head(), 1, 2, 3, 3, 3);
    for (boolean ceil : new boolean[] {false, true}) {
      sloped("max pool " + ceil, x -> Pool.maxPool2d(x, three, two, one, ceil), 1, 2, 6, 5);
      sloped(
          "average pool " + ceil, x -> Pool.avgPool2d(x, three, two, one, ceil, true), 1, 2, 6, 5);
      sloped(
          "lp pool " + ceil, x -> Pool.lpPool2d(x, 2, two, two, new Shape(0, 0), ceil), 1, 2, 5, 4);
    }
  }

  private void otherLayers() {
    sloped("global pools", x -> Pool.globalAvgPool2d(x).add(Pool.globalMaxPool2d(x)), 2, 3, 4, 4);
    sloped(
        "layer norm",
        x -> LayerNorm.layerNorm(x, new Shape(3, 4), like(x, 3, 4), like(x, 3, 4), 1e-3f).head(),
        2,
        3,
        4);
    sloped(
        "embedding",
        w -> Embedding.embedding(longs(w, 2, 0, 2), w, SparseFormat.DENSE).head(),
        4,
        3);
    plain(
        "running statistics",
        x -> {
          NDList state = new NDList(like(x, 3), like(x, 3).abs());
          return state.addAll(
              BatchNorm.batchNorm(
                  x, state.get(0), state.get(1), like(x, 3), like(x, 3), 1, 0.8f, 1e-3f, true));
        },
        2,
        3,
        4);
    sloped(
        "gru",
        x ->
            joined(
                x.getNDArrayInternal()
                    .gru(
                        x,
                        like(x, 1, 2, 4),
                        new NDList(like(x, 12, 3), like(x, 12, 4), like(x, 12), like(x, 12).neg()),
                        true,
                        1,
                        0,
                        false,
                        false,
                        false)),
        5,
        2,
        3);
    sloped(
        "rnn both ways with biases",
        x -> {
          NDList forward =
              new NDList(like(x, 3, 3), like(x, 3, 3).neg(), like(x, 3), like(x, 3).div(2));
          NDList both = new NDList(forward);
          forward.forEach(parameter -> both.add(parameter.sin()));
          return joined(
              x.getNDArrayInternal()
                  .rnn(
                      x,
                      like(x, 2, 2, 3),
                      both,
                      true,
                      1,
                      RNN.Activation.TANH,
                      0,
                      false,
                      true,
                      true));
        },
        2,
        5,
        3);
    sloped(
        "rnn both ways",
        x ->
            joined(
                x.getNDArrayInternal()
                    .rnn(
                        x,
                        like(x, 2, 2, 4),
                        new NDList(
                            like(x, 4, 3),
                            like(x, 4, 4),
                            like(x, 4, 3).neg(),
                            like(x, 4, 4).div(2)),
                        false,
                        1,
                        RNN.Activation.TANH,
                        0,
                        false,
                        true,
                        true)),
        2,
        5,
        3);
  }

  private void images() {
    for (Image.Interpolation mode : Image.Interpolation.values()) {
      plain(
          "resize " + mode,
          x -> new NDList(NDImageUtils.resize(x, 4, 9, mode), NDImageUtils.resize(x, 10, 3, mode)),
          5,
          7,
          3);
    }
    plain(
        "to tensor",
        x ->
            new NDList(
                NDImageUtils.normalize(
                    NDImageUtils.toTensor(x.abs().mul(255).toType(DataType.UINT8, false)),
                    new float[] {1, 2, 3},
                    new float[] {4, 5, 6})),
        2,
        2,
        3);
    plain(
        "anchors",
        x ->
            MultiBoxPrior.builder()
                .setSizes(List.of(0.2f, 0.5f))
                .setRatios(List.of(1f, 2f, 0.5f))
                .build()
                .generateAnchorBoxes(x)
                .split(1),
        1,
        1,
        2,
        3);
  }

  void plain(String name, Function<NDArray, NDList> program, long... dims) {
    programs.put(name, m -> program.apply(Networks.numbers(m, dims)));
  }

  /** The array after a write, and a view that was made before it. */
  void written(String name, Consumer<NDArray> write) {
    plain(
        "write to " + name,
        x -> {
          NDArray earlier = x.get("1:");
          write.accept(x);
          return new NDList(x, earlier);
        },
        3,
        4);
  }

  /** The result, and a gradient in which each of its elements has a weight of its own. */
  void sloped(String name, UnaryOperator<NDArray> function, long... dims) {
    plain(
        name,
        x -> {
          x.setRequiresGradient(true);
          try (GradientCollector collector = x.getManager().getEngine().newGradientCollector()) {
            NDArray y = function.apply(x);
            collector.backward(y.mul(like(y, y.getShape().getShape())));
            return new NDList(y, x.getGradient());
          }
        },
        dims);
  }

  private static NDArray joined(NDList arrays) {
    return arrays.get(0).flatten().concat(arrays.get(1).flatten());
  }

  static NDArray like(NDArray neighbour, long... dims) {
    return Networks.numbers(neighbour.getManager(), dims);
  }

  static NDArray longs(NDArray neighbour, long... values) {
    return neighbour.getManager().create(values);
  }
}
