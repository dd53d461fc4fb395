# More draws everywhere, and Figure 1's networks deeper and longer at three dimensions.
errors:
  rate_dimensions: [11, 27, 100]
  draws: 512
table1:
  samples: [16, 64, 256, 1024, 4096, 16384]
  draws: 512
comparison:
  draws: 32
improvement:
  depths: [64, 256, 1024, 4096, 16384]
  draws: 32
rademacher:
  count_dimensions: [1, 8, 27, 64]
  draws: 48
training:
  long_dimensions: [11, 19, 27]
fitted:
  dimensions: [11, 19, 27]
  effort: 1
learning:
  counts: [128, 512, 2048, 8192]
  draws: 16
planted:
  dimensions: [1, 2, 4, 8, 16, 27]
  draws: 16
sup_norm:
  samples: [64, 256, 1024, 4096, 16384]
  draws: 512
second_order:
  samples: [16, 64, 256, 1024, 4096]
  draws: 512
faster_rates:
  regularities: [0, 0.5, 1, 1.5, 2]
  modes: 8192
  depths: [64, 256, 1024, 4096]
  draws: 8
