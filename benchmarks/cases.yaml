# A case is a data set and a preset, or a data set and models that take the preset's place.
# `set` changes settings of every model. A `peer` is a script of peers/.
plants-fast: {data: plants, target: 0.25 in 80 s}
plants-catboost: {data: plants, peer: dinov2_catboost.py}
plants-best: {data: plants, preset: best, target: 0.29 in 600 s}
plants-published: {data: plants, preset: published}
# The same rows as a competition that nothing is known of, with and without their photos.
plants-unknown: {data: plants, unknown: [train_images, test_images], target: "its columns' score, in 60 s"}
plants-columns: {data: plants, unknown: []}
beans-fast: {data: beans, target: 0.96 in 80 s}
beans-fastai: {data: beans, peer: fastai_resnet.py}
beans-best: {data: beans, preset: best, target: 0.985 in 600 s}
dogs120-fast: {data: dogs120, target: 0.40 in 120 s}
dogs120-best: {data: dogs120, preset: best, target: 0.30 in 600 s}
dogs3-fast: {data: dogs3, target: 0.99 in 45 s}
dogs3-scratch:
  data: dogs3
  models:
    vit: {kind: vit, reads: train, size: 64, patch: 8, width: 128, depth: 2, heads: 4, stem: true, flip: true,
          epochs: 40, optimizer: muon, rate: 0.002, label_smoothing: 0.1, checks: 2, augment: {crop: 0.4}}
birds_fish-fast: {data: birds_fish, target: 0.96 in 60 s}
birds_fish-perceptron:
  data: birds_fish
  models:
    perceptron: {kind: perceptron, reads: train, size: 200, epochs: 20, rate: 0.1, bias: 0.01}
bms-fast: {data: bms, target: 4.0 in 600 s}
bms-best: {data: bms, preset: best, target: 1.99 in 3600 s}
bms-published: {data: bms, preset: published, set: {epochs: 4, checks: 1}}
bms-captioner:
  target: 55 in 1800 s
  data: bms
  drawings:
    extra: {count: 8000, longest: 200}
  models:
    captioner: {kind: captioner, reads: drawings/extra, real: false, size: [96, 192], zoom: 0.5,
                grey: true, stage: 3, width: 192, feed_forward: 512, counting: 1, samples: 12,
                epochs: 2, batch: 32, optimizer: muon, rate: 0.002, warmup: 0.05, schedule: linear,
                clip: 1, checks: 2}
plants-2-minutes: {data: plants, minutes: 2}
plants-4-minutes: {data: plants, minutes: 4}
beans-1.5-minutes: {data: beans, minutes: 1.5}
beans-4-minutes: {data: beans, minutes: 4}
columns-1.5-minutes: {data: plants, unknown: [], minutes: 1.5}
bms-5-minutes: {data: bms, minutes: 5}
