package io.isomer.djl;

import static io.isomer.djl.Programs.like;
import static io.isomer.djl.Programs.longs;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.index.NDIndex;
import ai.djl.ndarray.types.Shape;
import ai.djl.nn.norm.Dropout;
import ai.djl.training.GradientCollector;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** The {@link Programs} that depend on what shares memory, and on what outlasts a collector. */
record StatefulPrograms(Programs all) {
  void add() {
    sharedMemory();
    collectors();
  }

  private void sharedMemory() {
    all.written("diagonal", x -> x.diagonal(1).addi(1));
    all.written("stopGradient", x -> x.get("1:").stopGradient().get(1).subi(1));
    all.written(
        "a row of a broadcast", x -> x.get(":, :1").broadcast(2, 3, 5).get("1, :, 2").negi());
    all.written("set in a broadcast", x -> x.broadcast(2, 3, 4).set(new NDIndex("1, 2"), 9f));
    all.written("dropout at inference", x -> Dropout.dropout(x, 0.5f, false).head().muli(2));
    all.written("conj", x -> x.conj().addi(1));
    all.written("reshape of a column", x -> x.get(":, 1").reshape(3, 1).negi());
    all.written("flatten of even steps", x -> x.get(":, ::2").flatten().negi());
    all.written("flatten of uneven steps", x -> x.get(":, :3").flatten().negi());
    all.written("split axis of a transpose", x -> x.transpose().reshape(2, 2, 3).get(1).negi());
    all.written(
        "a view that is a leaf",
        x -> {
          NDArray row = x.get(2);
          row.setRequiresGradient(true);
          row.subi(1);
        });
    all.written(
        "a long chain of views",
        x -> {
          NDArray view = x.get("1:").broadcast(2, 2, 4);
          for (int i = 0; i < 101; i++) {
            view = i % 3 == 0 ? view.stopGradient() : view.swapAxes(1, 2);
          }
          view.get("0, 1").addi(1);
        });
    all.plain(
        "write to the base of other views",
        x -> {
          NDList views = new NDList(x.diagonal(), x.broadcast(2, 3, 4), x.stopGradient());
          x.muli(2);
          return views;
        },
        3,
        4);
    all.plain(
        "write to complex views and copies",
        x -> {
          NDArray z = x.complex();
          z.conj().get("1:").addi(x.complex().get(0));
          z.real().addi(1);
          return new NDList(x, z.real());
        },
        3,
        2);
    all.sloped("a duplicate is a constant", x -> x.duplicate().mul(x), 3);
    all.sloped("cropping pad", x -> x.pad(new Shape(-1, 2, 1, -1), 5), 3, 4);
    all.sloped(
        "a short pick",
        x -> x.get(new NDIndex().addAllDim().addPickDim(longs(x, 1, 3).reshape(2, 1))),
        3,
        4);
    all.sloped(
        "negative indices",
        x -> x.take(longs(x, -1, -12)).add(x.put(longs(x, -2), like(x, 1)).get("-1, -2:")),
        3,
        4);
    all.sloped(
        "a write through stopGradient keeps the history",
        x -> {
          NDArray y = x.add(x);
          y.stopGradient().get("1:").muli(3);
          return y.square();
        },
        3);
    all.sloped(
        "a write to stopGradient has a history of its own",
        x -> {
          NDArray y = x.add(x);
          NDArray stopped = y.stopGradient();
          stopped.diagonal().addi(x.get(0));
          return stopped.mul(y);
        },
        3,
        3);
  }

  private void collectors() {
    ofLeaf(
        "a part from an earlier collector",
        w -> {
          NDArray square = collected(w, collector -> w.mul(w));
          NDArray constant = square.mul(2);
          square.addi(1);
          backward(w, () -> square.mul(constant).add(w));
        });
    ofLeaf(
        "a complex part from an earlier collector",
        w -> {
          NDArray spectrum = collected(w, collector -> w.fft(3));
          backward(w, () -> spectrum.real().square());
        });
    ofLeaf(
        "a generator's output from the critic's step",
        w -> {
          NDArray critic = like(w, 3).add(1);
          critic.setRequiresGradient(true);
          NDArray fake =
              collected(
                  w,
                  collector -> {
                    NDArray made = w.mul(w);
                    collector.backward(critic.mul(made.stopGradient()));
                    return made;
                  });
          critic.subi(critic.getGradient());
          backward(w, () -> critic.mul(fake));
        });
    ofLeaf(
        "backward after close",
        w -> {
          GradientCollector collector = w.getManager().getEngine().newGradientCollector();
          NDArray cube = w.pow(3);
          collector.close();
          collector.backward(cube);
        });
    ofLeaf(
        "unread gradients add up, also when scaled or frozen in between",
        w -> {
          backward(w, w::square);
          w.getGradient().muli(0.5f);
          w.setRequiresGradient(false);
          w.setRequiresGradient(true);
          backward(w, w::exp);
          backward(w, w::sin);
        });
  }

  /** A leaf's gradient after a program. */
  private void ofLeaf(String name, Consumer<NDArray> program) {
    all.plain(
        name,
        w -> {
          w.setRequiresGradient(true);
          program.accept(w);
          return new NDList(w.getGradient());
        },
        3);
  }

  private static NDArray collected(NDArray neighbour, Function<GradientCollector, NDArray> body) {
    try (GradientCollector collector = neighbour.getManager().getEngine().newGradientCollector()) {
      return body.apply(collector);
    }
  }

  private static void backward(NDArray neighbour, Supplier<NDArray> target) {
    try (GradientCollector collector = neighbour.getManager().getEngine().newGradientCollector()) {
      collector.backward(target.get());
    }
  }
}
