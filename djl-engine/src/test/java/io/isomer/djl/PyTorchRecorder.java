package io.isomer.djl;

import static org.assertj.core.api.Assertions.assertThat;

import ai.djl.Model;
import ai.djl.engine.Engine;
import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.NDManager;
import ai.djl.training.Trainer;
import ai.djl.training.optimizer.Optimizer;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/**
 * Rewrites what {@link ParityTest} compares with. It needs DJL's PyTorch engine: {@code mvn test
 * -pl djl-engine -am -Ppytorch}.
 */
class PyTorchRecorder {
  static final Path FOLDER = Path.of("src/test/resources");
  static final String SAVED = "convolutional";

  @Test
  void record() throws Exception {
    Engine engine = Engine.getEngine("PyTorch");
    try (NDManager manager = engine.newBaseManager();
        Model model = Networks.model(engine, Networks.block(SAVED));
        Trainer trainer = Networks.trainer(model, SAVED, Optimizer.adam().build())) {
      NDList all = new NDList();
      Programs.all()
          .forEach(
              (name, program) ->
                  program.apply(manager).forEach(result -> all.add(named(name, result))));
      Networks.step(trainer, SAVED);
      all.add(named("saved", Networks.predict(model.getBlock(), Networks.input(manager, SAVED))));
      model.setProperty("Epoch", "1");
      model.save(FOLDER, "pytorch");
      Files.write(FOLDER.resolve("pytorch.ndlist"), all.encode());
      assertThat(NDList.decode(manager, Files.readAllBytes(FOLDER.resolve("pytorch.ndlist"))))
          .hasSameSizeAs(all);
    }
  }

  private static NDArray named(String name, NDArray array) {
    NDArray copy = array.duplicate();
    copy.setName(name);
    return copy;
  }
}
