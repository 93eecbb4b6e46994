# A case is a data set and a preset, or a data set and models that take the preset's place.
# `set` changes settings of every model.
plants-fast: {data: plants}
plants-best: {data: plants, preset: best}
plants-published: {data: plants, preset: published}
# The same rows as a competition that nothing is known of, with and without their photos.
plants-unknown: {data: plants, unknown: [train_images, test_images]}
plants-columns: {data: plants, unknown: []}
beans-fast: {data: beans}
beans-best: {data: beans, preset: best}
dogs120-fast: {data: dogs120}
dogs120-best: {data: dogs120, preset: best}
dogs3-fast: {data: dogs3}
dogs3-scratch:
  data: dogs3
  models:
    vit: {kind: vit, reads: train, size: 64, patch: 8, width: 128, depth: 2, heads: 4, stem: true, flip: true,
          epochs: 40, optimizer: muon, rate: 0.002, label_smoothing: 0.1, checks: 2, augment: {crop: 0.4}}
birds_fish-fast: {data: birds_fish}
birds_fish-perceptron:
  data: birds_fish
  models:
    perceptron: {kind: perceptron, reads: train, size: 200, epochs: 20, rate: 0.1, bias: 0.01}
bms-fast: {data: bms}
bms-best: {data: bms, preset: best}
bms-published: {data: bms, preset: published, set: {epochs: 4, checks: 1}}
bms-captioner:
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
