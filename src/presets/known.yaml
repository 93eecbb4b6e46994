# What is known of particular competitions. An entry applies when each of its `header` patterns
# fits a column of the train table. Without a `template`, it gets its task's.
planttraits2024:
  title: PlantTraits2024
  template: planttraits2024
  header: [WORLDCLIM_*, SOIL_*, MODIS_*, VOD_*, X4_mean, X11_mean, X18_mean, X26_mean, X50_mean, X3112_mean]
  competition:
    task: regression
    metric: r2
    ignore: ["*_sd"]
    targets: {X4: X4_mean, X11: X11_mean, X18: X18_mean, X26: X26_mean, X50: X50_mean, X3112: X3112_mean}
bms:
  title: BMS Molecular Translation
  template: bms
  header: [image_id, InChI]
  competition:
    task: sequence
    metric: levenshtein
    molecules: extra_approved_InChIs.csv
# Of these, the files show all but the metric.
house_prices:
  title: House Prices
  header: [MSSubClass, MSZoning, OverallQual, SalePrice]
  competition: {metric: rmsle}
pawpularity:
  title: Pawpularity
  header: [Subject Focus, Pawpularity]
  competition: {metric: rmse}
aptos:
  title: APTOS 2019
  header: [id_code, diagnosis]
  competition: {metric: qwk}
csiro:
  title: CSIRO Image2Biomass
  header: [sample_id, image_path, Pre_GSHH_NDVI, Height_Ave_cm, target_name]
  competition:
    metric: r2
    average: micro
    weights: {Dry_Green_g: 0.1, Dry_Dead_g: 0.1, Dry_Clover_g: 0.1, GDM_g: 0.2, Dry_Total_g: 0.5}
