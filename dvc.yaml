# The whole pipeline. Each stage runs once for every entry of one section of params.yaml.
# DVC follows only what is listed here, so each stage lists the code that it imports.
stages:
  check:
    desc: Check the params and the data's place, and fetch the backbones, before any other work.
    cmd: python -m pipeline.check
    # Data that has gone must be noticed here, as DVC would stop at it without saying what to do.
    always_changed: true
    deps:
      - pipeline/check.py
      - pipeline/stage.py
      - src
    outs:
      # They persist, or a second run in this workspace would take them from under the first.
      - artifacts/_inputs:
          persist: true
      - backbones.json:
          cache: false
          persist: true

  demo:
    foreach: ${demos}
    do:
      cmd: python -m pipeline.demo ${key}
      params:
        - demos.${key}
      deps:
        - artifacts/_inputs/demos.json
        - pipeline/demo.py
        - pipeline/stage.py
        - src/chem
        - src/demo
        - src/workspace
      outs:
        - data/demo/${key}

  prepare:
    foreach: ${competitions}
    do:
      cmd: python -m pipeline.prepare ${key}
      params:
        - competitions.${key}
      deps:
        - ${item.data}
        - artifacts/_inputs/${key}.prepare.json
        - pipeline/prepare.py
        - pipeline/stage.py
        - src/chem/guard.py
        - src/chem/molecules.py
        - src/data
        - src/guards.py
        - src/metrics
        - src/prepare.py
        - src/tasks
        - src/validation
        - src/workspace
      outs:
        - artifacts/${key}/train
        - artifacts/${key}/test

  embed:
    foreach: ${embeddings}
    do:
      cmd: python -m pipeline.embed ${key} train
      params:
        - embeddings.${key}
      deps:
        - artifacts/${item.competition}/train/images.parquet
        - pipeline/embed.py
        - pipeline/stage.py
        - src/backbones
        - src/data/competition.py
        - src/data/images.py
        - src/data/vectors.py
        - src/training/device.py
        - src/training/workers.py
        - src/workspace
      outs:
        - artifacts/${item.competition}/embeddings/${key}

  draw:
    foreach: ${drawings}
    do:
      cmd: python -m pipeline.draw ${key}
      params:
        - drawings.${key}
      deps:
        - artifacts/${item.competition}/train
        - pipeline/draw.py
        - pipeline/stage.py
        - src/chem
        - src/data/drawings.py
        - src/data/images.py
        - src/data/rows.py
        - src/data/vectors.py
        - src/draw.py
        - src/workspace
      outs:
        - artifacts/${item.competition}/drawings/${key}

  train:
    foreach: ${models}
    do:
      cmd: python -m pipeline.train ${key}
      params:
        - models.${key}
      deps:
        - artifacts/${item.competition}/train
        - artifacts/${item.competition}/${item.reads}
        - pipeline/train.py
        - pipeline/stage.py
        - src/backbones
        - src/chem/building.py
        - src/chem/graph.py
        - src/chem/guard.py
        - src/chem/labels.py
        - src/chem/molecules.py
        - src/data
        - src/metrics
        - src/models/__init__.py
        - src/models/shared
        - src/models/${item.kind}
        - src/sequences
        - src/tasks
        - src/training
        - src/validation
        - src/workspace
      outs:
        - artifacts/${item.competition}/models/${key}
        - plots/${item.competition}/${key}.csv:
            cache: false
      metrics:
        - metrics/${item.competition}/${key}.json:
            cache: false

  ensemble:
    foreach: ${ensembles}
    do:
      cmd: python -m pipeline.ensemble ${key}
      params:
        - ensembles.${key}
      deps:
        - artifacts/_inputs/${key}.ensemble.json
        - artifacts/${key}/train
        - artifacts/${key}/models
        - pipeline/ensemble.py
        - pipeline/stage.py
        - src/chem/guard.py
        - src/chem/molecules.py
        - src/data/competition.py
        - src/data/numerals.py
        - src/data/table_files.py
        - src/data/tables.py
        - src/metrics
        - src/tasks
        - src/validation
        - src/workspace
      outs:
        - artifacts/${key}/ensemble
      metrics:
        - metrics/${key}/ensemble.json:
            cache: false

  embed_test:
    foreach: ${embeddings}
    do:
      cmd: python -m pipeline.embed ${key} test
      params:
        - embeddings.${key}
      deps:
        - artifacts/${item.competition}/test/images.parquet
        - pipeline/embed.py
        - pipeline/stage.py
        - src/backbones
        - src/data/competition.py
        - src/data/images.py
        - src/data/vectors.py
        - src/training/device.py
        - src/training/workers.py
        - src/workspace
      outs:
        - artifacts/${item.competition}/test_embeddings/${key}

  submit:
    foreach: ${ensembles}
    do:
      cmd: python -m pipeline.submit ${key}
      deps:
        - artifacts/${key}
        - artifacts/_inputs/${key}.submit.json
        - pipeline/submit.py
        - pipeline/stage.py
        - src/backbones
        - src/chem/guard.py
        - src/chem/molecules.py
        - src/data
        - src/metrics
        - src/models/__init__.py
        - src/models/shared
        - src/predictor.py
        - src/sequences
        - src/tasks
        - src/training
        - src/validation/outside.py
        - src/workspace
      outs:
        - submissions/${key}.csv

  report:
    foreach: ${ensembles}
    do:
      cmd: python -m pipeline.report ${key}
      deps:
        - artifacts/${key}
        - metrics/${key}
        - plots/${key}
        - pipeline/report.py
        - pipeline/stage.py
        - src/chem/depiction.py
        - src/chem/guard.py
        - src/chem/molecules.py
        - src/data
        - src/metrics
        - src/report
        - src/tasks
        - src/validation/blending.py
        - src/validation/settings.py
        - src/validation/truth.py
        - src/workspace
      outs:
        - reports/${key}.html

plots:
  - plots:
      x: epoch
      y: [train_loss, valid_score]
