package io.isomer.keras;

import static io.isomer.keras.Fixtures.assertClose;
import static io.isomer.keras.Layers.activation;
import static io.isomer.keras.Layers.add;
import static io.isomer.keras.Layers.batchNormalization;
import static io.isomer.keras.Layers.bidirectional;
import static io.isomer.keras.Layers.concatenate;
import static io.isomer.keras.Layers.conv1D;
import static io.isomer.keras.Layers.conv2D;
import static io.isomer.keras.Layers.conv2DTranspose;
import static io.isomer.keras.Layers.dense;
import static io.isomer.keras.Layers.dropout;
import static io.isomer.keras.Layers.embedding;
import static io.isomer.keras.Layers.flatten;
import static io.isomer.keras.Layers.globalAveragePooling2D;
import static io.isomer.keras.Layers.gru;
import static io.isomer.keras.Layers.input;
import static io.isomer.keras.Layers.lstm;
import static io.isomer.keras.Layers.maxPooling2D;
import static io.isomer.keras.Layers.multiHeadAttention;
import static io.isomer.keras.Layers.of;
import static io.isomer.keras.Layers.op;
import static io.isomer.keras.Layers.register;
import static io.isomer.keras.Layers.rescaling;
import static io.isomer.keras.Layers.reshape;
import static io.isomer.keras.Layers.sequential;
import static io.isomer.keras.Layers.timeDistributed;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.isomer.DType;
import io.isomer.Scope;
import io.isomer.Span;
import io.isomer.Tensor;
import io.isomer.tensorflow.SavedModelWriter;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.tensorflow.SavedModelBundle;
import org.tensorflow.ndarray.Shape;
import org.tensorflow.ndarray.StdArrays;
import org.tensorflow.types.TFloat32;
import org.tensorflow.types.TInt32;

/** Models that are built in Java. Those that are saved, make.py --check gives to Keras. */
class BuildingTest extends OnReference {
  private Tensor tokens() {
    return k.array(new int[][] {{5, 2, 0, 0}, {1, 8, 4, 7}});
  }

  private void assertSurvivesSaving(Model model, String name, Tensor... inputs) throws IOException {
    List<Tensor> outputs = model.initialize(1).predict(List.of(inputs));
    Batch batch =
        new Batch(List.of(inputs), outputs.stream().map(y -> noise(y.shape().asArray())).toList());
    model.compile(
        Optimizer.adam(0.05).with("clipnorm", 1),
        Loss.of("huber").with("delta", 0.5),
        Metric.of("mae").with("name", "error"));
    model.trainOnBatch(batch);

    Map<String, Tensor> saved = Fixtures.saveAndGoOn(model, name, batch);

    assertClose("outputs", Fixtures.numbered(saved, "y"), model.predict(List.of(inputs)), 0);
    assertClose(
        "losses", List.of(saved.get("losses")), List.of(Fixtures.losses(model, batch, 2)), 0);
  }

  @Test
  void aSequentialModelIsSaved() throws IOException {
    Layer regularized =
        dense(2)
            .with("kernel_regularizer", Config.of("L2").with("l2", 0.1))
            .with("bias_constraint", "non_neg");
    Model model =
        Model.sequential(
            input(k, -1, -1, 2),
            rescaling(0.5),
            conv2D(3, 2, "gelu").with("strides", new int[] {1, 2}),
            sequential(batchNormalization(), activation("relu"), conv2DTranspose(2, 2, "linear")),
            maxPooling2D(2),
            globalAveragePooling2D(),
            regularized);
    assertSurvivesSaving(model, "java_sequential", noise(3, 5, 6, 2));
    assertThat(ModelWriter.config(model, false).toString()).contains("offset=0");
  }

  @Test
  void sharedAndNestedLayersAndOperationsAreSaved() throws IOException {
    Layer shared = dense(4, "tanh");
    KerasTensor own = input(k, 4);
    Model inner = Model.of(own, own.then(dense(4)).then(dense(4)));
    KerasTensor a = input(k, 4);
    KerasTensor b = input(k, 3, 4);
    KerasTensor left = a.then(shared).then(shared).then(inner);
    KerasTensor right =
        b.then(timeDistributed(dense(4)))
            .op("mean", Map.of("axis", 1))
            .times(2)
            .minus(a)
            .then(inner);
    KerasTensor joined =
        op("concatenate", List.of(left, right.get(Span.all(), Span.of(1, 3))), Map.of("axis", -1))
            .get(0);
    KerasTensor product =
        op("einsum", List.of(a, b), Map.of("subscripts", "bi,bti->bt"))
            .get(0)
            .op("clip", Map.of("x_min", -1, "x_max", 1));
    assertSurvivesSaving(
        Model.of(List.of(a, b), List.of(joined.then(dense(1)), right, product)),
        "java_functional",
        noise(2, 4),
        noise(2, 3, 4));
  }

  /** The operations on masks lengthen one branch, which changes the order of the dense layers. */
  @Test
  void masksAreSavedAsKerasWouldAddThem() throws IOException {
    KerasTensor x = input(k, DType.INT32, Shape.of(-1, -1));
    KerasTensor words = x.then(embedding(9, 4).with("mask_zero", true));
    KerasTensor both = concatenate().apply(words.then(dense(4)), words).then(bidirectional(gru(2)));
    KerasTensor attended =
        multiHeadAttention(2, 2)
            .apply(List.of(words, words), Map.of("use_causal_mask", true))
            .get(0);
    List<KerasTensor> encoded =
        lstm(4).with("return_state", true).apply(List.of(attended.then(dense(4))), Map.of());
    Map<String, KerasTensor> mask = Map.of("mask", x.op("not_equal", Map.of("x2", 0)));
    KerasTensor decoded =
        lstm(4).apply(List.of(words, encoded.get(1), encoded.get(2)), mask).get(0);
    Model model = Model.of(x, add().apply(both, decoded));
    assertSurvivesSaving(model, "java_masks", tokens());

    assertClose(
        "padding",
        model.predict(List.of(tokens().get(":1"))),
        model.predict(List.of(tokens().get(":1, :2"))),
        1e-6);
  }

  @Test
  void anInitialStateTurnsTheMaskOffAsInKeras() throws IOException {
    KerasTensor x = input(k, DType.INT32, Shape.of(-1, -1));
    KerasTensor words = x.then(embedding(9, 4).with("mask_zero", true));
    KerasTensor state = words.then(gru(2));
    Layer decoder = gru(2);
    Map<String, KerasTensor> all = Map.of("mask", x.op("greater_equal", Map.of("x2", 0)));
    Model model =
        Model.of(
            List.of(x),
            List.of(decoder.apply(words, state), decoder.apply(List.of(words, state), all).get(0)));
    assertSurvivesSaving(model, "java_initial_state", tokens());
    List<Tensor> outputs = model.predict(List.of(tokens()));
    assertClose("unmasked", outputs.subList(0, 1), outputs.subList(1, 2), 1e-6);
  }

  @Test
  void optionsAreSavedInTheFormsThatKerasInsistsOn() {
    KerasTensor x = input(k, 2);
    KerasTensor y =
        x.then(dense(2))
            .op("layer_normalization", Map.of())
            .op("multiply", Map.of("x2", List.of(0.5, 2.0)))
            .op("swish", Map.of());
    Model model =
        Model.of(x, y)
            .compile(
                Optimizer.sgd(0.1).with("momentum", 0),
                Loss.of("mse"),
                Metric.of("FBetaScore").with("beta", 2),
                Metric.of("MeanIoU", Map.of("num_classes", 2)));
    assertThat(ModelWriter.config(model, false).toString())
        .contains("momentum=0.0", "beta=2.0", "gamma=null", "__numpy__", "Silu", "num_classes=2");
  }

  @Test
  void freeDimensionsStayFree() {
    KerasTensor images = input(k, -1, -1, 3);
    KerasTensor small =
        images.then(conv2D(4, 3, "relu").with("padding", "same")).then(maxPooling2D(2));
    assertThat(concatenate().apply(small.then(of("UpSampling2D", Map.of())), images))
        .hasToString("float32(None, None, None, 7)");
    assertThat(small.then(globalAveragePooling2D())).hasToString("float32(None, 4)");
    assertThat(input(k, -1, 1).then(conv1D(2, 400, "relu")).then(reshape(-1, 2)))
        .hasToString("float32(None, None, 2)");
    assertThat(add().apply(input(k, -1, 2), input(k, 7, 2))).hasToString("float32(None, 7, 2)");
    assertThatThrownBy(() -> small.then(flatten()).then(dense(2)))
        .hasMessageContaining("cannot be free")
        .hasMessageContaining("(None, None)");
  }

  @Test
  void aLayerOfTheUsersTrainsAndIsLoaded() throws IOException {
    register(
        "tests>Dense",
        Map.of("power", 1),
        call ->
            call.backend()
                .power(call.input(), call.config().number("power"))
                .times(call.weight("gamma", Initializer.of("ones"), call.input().shape().get(-1))));
    Model model =
        Model.sequential(input(k, 2), of("tests>Dense", Map.of("power", 2)), activation("linear"))
            .compile("sgd", "mse");
    Batch batch = Batch.of(k.array(new float[][] {{1, 2}}), k.zeros(1, 2));

    assertThat(model.trainOnBatch(batch)).isEqualTo(8.5);
    model.save(folder.resolve("own.keras"));

    assertThat(
            Model.load(k, folder.resolve("own.keras"))
                .predict(batch.inputs())
                .get(0)
                .toFloatArray())
        .containsExactly(1 - 0.01f, 4 * (1 - 0.16f));
  }

  @Test
  void aStatefulLayerRemembersUntilItIsReset() {
    Model model =
        Model.sequential(
            input(k, DType.FLOAT32, Shape.of(2, -1, 3)), lstm(4).with("stateful", true));
    Tensor x = noise(2, 6, 3);
    model.predict(List.of(x.get(":, :2")));
    List<Tensor> inTwoParts = model.predict(List.of(x.get(":, 2:")));
    model.resetStates();

    assertClose("outputs", inTwoParts, model.predict(List.of(x)), 1e-6);
    assertThatThrownBy(() -> model.predict(List.of(x.get(":1"))))
        .hasMessageContaining("must have 2 rows");
  }

  @Test
  void weightsLiveUntilTheirLastModelIsClosed() {
    long before = k.memory().liveBytes();
    Model whole =
        Model.sequential(input(k, 3), dense(4).named("features"), dense(2)).compile("adam", "mse");
    Model features = Model.of(whole.inputs().get(0), whole.layer("features").output());
    try (Scope scope = k.scope()) {
      whole.fit(Batch.of(noise(40, 3), noise(40, 2)), FitOptions.epochs(2).withProgress(null));
      whole.close();
      assertThat(features.predict(List.of(noise(70, 3))).get(0).shape()).isEqualTo(Shape.of(70, 4));
      assertThatThrownBy(() -> whole.predict(List.of(noise(1, 3))))
          .hasMessageContaining("is closed");
    }
    features.close();

    assertThat(k.memory().liveBytes()).isEqualTo(before);
  }

  @Test
  void mistakesAreNamed() {
    assertThatThrownBy(() -> dense(2).with("activaton", "relu"))
        .hasMessageContainingAll("unknown option \"activaton\"", "use_bias");
    assertThatThrownBy(() -> input(k, 2).then(dense(2, "rellu")))
        .hasMessageContaining("unknown activation \"rellu\"");
    assertThatThrownBy(() -> input(k, 2).then(lstm(2))).hasMessageContaining("rank 3");
    assertThatThrownBy(() -> input(k, 2).then(dropout(1.5))).hasMessageContaining("rate must be");
    assertThatThrownBy(() -> Model.of(input(k, 2), input(k, 3).then(dense(1))))
        .hasMessageContaining("not among the model's");
    assertThatThrownBy(
            () -> Model.sequential(input(k, 2), dense(1).named("a"), dense(1).named("a")))
        .hasMessageContaining("two layers are named");
    Model model = Model.sequential(input(k, 2), dense(1));
    assertThatThrownBy(() -> model.predict(List.of(noise(1, 3))))
        .hasMessageContaining("must have the shape (None, 2), but has (1, 3)");
    assertThatThrownBy(() -> model.trainOnBatch(Batch.of(noise(1, 2), noise(1, 1))))
        .hasMessageContaining("call compile");
  }

  @Test
  void theSummaryCountsEachLayer() {
    Model model = Model.sequential(input(k, 3), dense(400).named("a\033[2J"), batchNormalization());

    assertThat(model.summaryText().lines().map(line -> line.replaceAll(" +", " ")))
        .contains(
            "a?[2J (Dense) (None, 400) 1,600",
            "Total params: 3,200 (12.50 KiB)",
            "Non-trainable params: 800 (3.13 KiB)");
  }

  @Test
  void aModelLeavesAsASavedModel() throws IOException {
    Model model = Model.load(k, Fixtures.model("tagger"));
    List<Tensor> x = Fixtures.batch(k, "tagger").inputs();
    SavedModelWriter.of(model.compiled(), x)
        .withInputNames("x")
        .withOutputNames("y")
        .withAnyBatchSize()
        .write(folder.resolve("1"));
    Tensor rows = x.get(0).get(":2").cast(DType.INT32);

    try (SavedModelBundle bundle = SavedModelBundle.load(folder.resolve("1").toString(), "serve");
        TInt32 in = TInt32.tensorOf(StdArrays.ndCopyOf(rows.toArray(int[][].class)));
        org.tensorflow.Result out = bundle.call(Map.of("x", in))) {
      assertClose(
          "outputs", List.of(k.array((TFloat32) out.get(0))), model.predict(List.of(rows)), 1e-5);
    }
  }
}
