# Builds every output in under two minutes, from too little data for some of the verdicts.
errors:
  dimensions: [2, 27]
  rate_dimensions: [11]
  samples: [16, 64, 256, 1024]
  rate_samples: [4096]
  draws: 32
  points: 128
comparison:
  errors: [0.003, 0.03, 0.3]
  draws: 4
improvement:
  dimensions: [11]
  depths: [64, 256, 1024]
  draws: 4
rademacher:
  dimensions: [1, 8]
  count: 256
  count_dimensions: [1, 8]
  counts: [32, 128, 512]
  draws: 8
  effort: 0.5
training:
  dimensions: [11, 27]
  depths: [1, 4, 16, 64]
  steps: 1500
  points: 65536
  baseline_dimensions: [11]
  seeds: 2
  dense_depth: 4
  frequency_dimensions: [11]
fitted:
  depths: [1, 4, 16, 64]
  points: 2048
  effort: 0.1
learning:
  dimensions: [2, 8]
  counts: [128, 512]
  draws: 3
  effort: 0.02
planted:
  dimensions: [2, 8]
  radii: [2, 64]
  count: 256
  draws: 3
  effort: 0.01
width_depth:
  extra_widths: [4, 64]
  depths: [1, 8, 64]
sup_norm:
  samples: [64, 1024]
  depths: [64, 256]
  draws: 2
second_order:
  dimensions: [2]
faster_rates:
  dimensions: [1, 11]
  regularities: [0, 2]
  modes: 256
  depths: [32, 128]
  draws: 2
