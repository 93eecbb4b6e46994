# Every setting of the pipeline. These entries are the demos; `medalist add PATH` adds yours.
demos:
  plants: {kind: plants, train: 500, test: 150, seed: 0}
  digits: {kind: digits, train: 1200, test: 597, seed: 0}
  shift: {kind: shift, train: 2500, test: 500, seed: 0}
  molecules: {kind: molecules, train: 400, test: 100, seed: 0}

competitions:
  plants:
    data: data/demo/plants
    task: regression
    metric: r2
    train: train.csv
    test: test.csv
    sample: sample_submission.csv
    train_images: train_images
    test_images: test_images
    id: id
    targets: {X4: X4_mean, X11: X11_mean, X18: X18_mean, X26: X26_mean, X50: X50_mean, X3112: X3112_mean}
    folds: 5
    seed: 0
  digits:
    data: data/demo/digits
    task: classification
    metric: accuracy
    train: train.csv
    sample: sample_submission.csv
    train_images: train_images
    test_images: test_images
    id: id
    targets: {label: label}
    folds: 3
    seed: 0
  shift:
    data: data/demo/shift
    task: sequence
    metric: levenshtein
    train: train.csv
    test: test.csv
    sample: sample_submission.csv
    id: id
    targets: {output: output}
    folds: 5
    seed: 0
  molecules:
    data: data/demo/molecules
    task: sequence
    metric: levenshtein
    train: train_labels.csv
    sample: sample_submission.csv
    train_images: train
    test_images: test
    molecules: extra_approved_InChIs.csv
    id: image_id
    targets: {InChI: InChI}
    folds: 3
    seed: 0

embeddings:
  dino:
    competition: plants
    backbone: vit_small_patch14_dinov2.lvd142m
    size: 112

drawings:
  extra:
    competition: molecules
    count: 2500
    bond: [25, 29]

models:
  weather:
    competition: plants
    kind: mlp
    reads: train
    columns: [WORLDCLIM_*]
    hidden: [64, 64]
    epochs: 20
    batch: 64
    rate: 0.003
  soil:
    competition: plants
    kind: mlp
    reads: train
    columns: [SOIL_*]
    hidden: [64, 64]
    epochs: 20
    batch: 64
    rate: 0.003
  vision:
    competition: plants
    kind: kernel
    reads: embeddings/dino
    sharpness: 0.25
  boosting:
    competition: plants
    kind: boosting
    reads: embeddings/dino
    columns: [WORLDCLIM_*, SOIL_*]
    rounds: 200
    rate: 0.08
  vit:
    competition: digits
    kind: vit
    reads: train
    size: 16
    patch: 4
    width: 64
    depth: 2
    heads: 2
    stem: true
    epochs: 15
    rate: 0.003
    augment: {crop: 0.8, stretch: 1.1, flip: 0}
  perceptron:
    competition: digits
    kind: perceptron
    reads: train
    size: 8
    epochs: 20
    rate: 0.1
    bias: 0.01
  seq2seq:
    competition: shift
    kind: seq2seq
    reads: train
    width: 64
    feed_forward: 128
    folds: 1
    epochs: 5
    rate: 0.003
    checks: 2
  captioner:
    competition: molecules
    kind: captioner
    reads: drawings/extra
    backbone: resnet18.a1_in1k
    stage: 2
    size: [48, 112]
    zoom: 0.5
    grey: true
    width: 96
    feed_forward: 192
    counting: 1
    samples: 8
    folds: 1
    epochs: 6
    rate: 0.003
    clip: 1
    checks: 1
  reader:
    competition: molecules
    kind: reader
    reads: drawings/extra
    width: 32
    crop: 80
    epochs: 5
    batch: 16
    optimizer: muon
    rate: 0.006
    scales: []
    schedule: linear
    checks: 1

ensembles:
  plants:
    members: [weather, soil, vision, boosting]
    method: weighted
  digits:
    members: [vit, perceptron]
    method: weighted
  shift:
    members: [seq2seq]
    method: weighted
  molecules:
    members: [captioner, reader]
    method: weighted

compute: {processes: 1, machines: 1}
