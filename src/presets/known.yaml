# What is known of particular competitions. An entry applies when each of its `header` patterns
# fits a column of the train table. Any other competition gets the template named after its task.
planttraits2024:
  title: PlantTraits2024
  header: [WORLDCLIM_*, SOIL_*, MODIS_*, VOD_*, X4_mean, X11_mean, X18_mean, X26_mean, X50_mean, X3112_mean]
  competition:
    task: regression
    metric: r2
    ignore: ["*_sd"]
    targets: {X4: X4_mean, X11: X11_mean, X18: X18_mean, X26: X26_mean, X50: X50_mean, X3112: X3112_mean}
bms:
  title: BMS Molecular Translation
  header: [image_id, InChI]
  competition:
    task: sequence
    metric: levenshtein
    molecules: extra_approved_InChIs.csv
