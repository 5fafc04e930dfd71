package io.isomer.onnx.examples;

import ai.djl.modality.nlp.DefaultVocabulary;
import ai.djl.modality.nlp.bert.BertFullTokenizer;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.isomer.Backend;
import io.isomer.Scope;
import io.isomer.Tensor;
import io.isomer.onnx.OnnxModel;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Turns sentences into vectors with all-MiniLM-L6-v2, as LangChain4j publishes it. */
public final class Embedder implements AutoCloseable {
  /** The length that the model was trained for. */
  private static final int MAX_TOKENS = 256;

  private final Backend k;
  private final OnnxModel model;
  private final BertFullTokenizer tokenizer;

  Embedder(Backend k, boolean quantized) throws IOException {
    this.k = k;
    this.tokenizer =
        new BertFullTokenizer(
            DefaultVocabulary.builder().add(words()).optUnknownToken("[UNK]").build(), true);
    Path file = Files.createTempFile("minilm", ".onnx");
    try {
      copyModel(quantized, file);
      this.model = OnnxModel.load(k, file);
    } finally {
      Files.delete(file);
    }
  }

  /** Copies the float or the int8 model out of its jar. */
  public static void copyModel(boolean quantized, Path file) throws IOException {
    try (InputStream in = resource(quantized ? "-q.onnx" : ".onnx")) {
      Files.copy(in, file, StandardCopyOption.REPLACE_EXISTING);
    }
  }

  private static InputStream resource(String ending) {
    return Objects.requireNonNull(Embedder.class.getResourceAsStream("/all-minilm-l6-v2" + ending));
  }

  /** The file lists them in the order of their numbers. */
  private static List<String> words() throws IOException {
    List<String> words = new ArrayList<>();
    try (InputStream in = resource("-tokenizer.json")) {
      new ObjectMapper().readTree(in).at("/model/vocab").fieldNames().forEachRemaining(words::add);
    }
    return words;
  }

  /** The mean of its tokens' vectors, with a length of 1. */
  Tensor embed(String sentence) {
    long[] ids =
        Stream.of(
                Stream.of("[CLS]"),
                tokenizer.tokenize(sentence).stream().limit(MAX_TOKENS - 2),
                Stream.of("[SEP]"))
            .flatMap(tokens -> tokens)
            .mapToLong(tokenizer.getVocabulary()::getIndex)
            .toArray();
    try (Scope scope = k.scope()) {
      Tensor tokens = k.array(new long[][] {ids});
      Map<String, Tensor> outputs =
          model.predict(
              Map.of(
                  "input_ids",
                  tokens,
                  "attention_mask",
                  k.onesLike(tokens),
                  "token_type_ids",
                  k.zerosLike(tokens)));
      return scope.keep(
          k.normalize(k.mean(Objects.requireNonNull(outputs.get("last_hidden_state")).get(0), 0)));
    }
  }

  @Override
  public void close() {
    model.close();
  }
}
