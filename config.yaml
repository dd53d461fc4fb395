# Every setting, at its default value. [paper] marks a value that arXiv:2601.01295 fixes, and
# [ours] one that we chose. The preset, `--config FILE` and `--set KEY=VALUE` override this file.

# [ours] Name of the file in workflow/presets/ that is applied on top of config.yaml.
preset: default
# [ours] Seed from which all random number generators are derived.
seed: 0
# [ours] Path of your own modes file, for figures/modes-rate. It is relative to the settings file
# that names it.
modes_file: null
# [ours] Your own targets by name, each from a modes file or a samples file. See docs/own-study.md.
user_targets: {}
# [ours] Free-form settings for rules that you add. See docs/extending.md.
user: {}

targets:
  figure1:
    # [ours] Number of cosines in Figure 1's target.
    modes: 512
    # [ours] Smallest frequency |ξ|₁. Frequencies are log-uniform between `lowest` and `highest`.
    lowest: 0.5
    # [ours] Largest frequency |ξ|₁.
    highest: 64.0
  lacunary:
    # [ours] Number of modes; mode k has |ξ|₁ = 2ᵏ. At most 30 are used outside the unit cube.
    octaves: 40
    # [ours] Decay exponent p: mode k has amplitude k⁻ᵖ, or 2⁻ᵏk⁻ᵖ in the H¹ experiments.
    power: 3.0
  windowed:
    # [ours] Number of modes; mode k has |ξ|₁ = 2ᵏ. At most 30 are used outside the unit cube.
    octaves: 40
    # [ours] Decay exponent p: mode k has amplitude k⁻ᵖ, or 2⁻ᵏk⁻ᵖ in the H¹ experiments.
    power: 3.0

errors:
  # [ours] Dimensions in which the paper's networks are measured. The paper uses 11 to 27.
  dimensions: [1, 2, 5, 11, 13, 15, 17, 19, 21, 23, 25, 27, 50, 100]
  # [ours] Dimensions that are also measured with `rate_samples`. The smallest is also measured on
  # the box from `box_lower` to `box_upper`.
  rate_dimensions: [11, 27]
  # [ours] Sample counts m of the networks, in every dimension.
  samples: [16, 64, 256, 1024, 4096]
  # [ours] Further sample counts m, used in `rate_dimensions` for finite cosine sums.
  rate_samples: [16384, 65536]
  # [ours] Number of random networks for each sample count.
  draws: 128
  # [ours] Number of random test points for each network.
  points: 256
  # [ours] Lower bound, in every coordinate, of the box that tests the theorems for general domains.
  box_lower: -1.0
  # [ours] Upper bound of that box, in every coordinate.
  box_upper: 1.5

table1:
  # [ours] Dimension of the lacunary target on which all rows of Table 1 are measured.
  dimension: 11
  # [ours] Number of modes of that target. It is small, so that the target meets the assumption of
  # every row.
  octaves: 4
  # [ours] Sample counts m of the networks of each row.
  samples: [16, 64, 256, 1024, 4096]
  # [ours] Number of random networks for each sample count.
  draws: 128

comparison:
  # [ours] Dimension of the lacunary targets on which network sizes are compared.
  dimension: 11
  # [ours] Number of modes of those targets.
  octaves: 40
  # [ours] Decay exponents p of those targets.
  powers: [2.1, 3.0]
  # [ours] Errors that each construction must reach, relative to the norm of the target.
  errors: [0.001, 0.003, 0.01, 0.03, 0.1, 0.3]
  # [ours] Number of networks built to confirm each predicted error, where they are small enough.
  draws: 8

improvement:
  # [ours] Dimensions in which our construction is compared with the paper's.
  dimensions: [11, 27]
  # [ours] Depths at which the two constructions are compared.
  depths: [64, 256, 1024, 4096]
  # [ours] Number of random networks of the paper's construction at each depth.
  draws: 16

rademacher:
  # [ours] Dimensions in which the Rademacher complexity is estimated.
  dimensions: [1, 2, 4, 8, 16, 27, 64]
  # [ours] Number of points n used in every dimension.
  count: 512
  # [ours] Those of `dimensions` that are also run with each n in `counts`.
  count_dimensions: [1, 27]
  # [ours] Numbers of points n used in `count_dimensions`.
  counts: [32, 64, 128, 256, 512, 1024, 2048, 4096]
  # [ours] Number of random sign vectors for each dimension and n.
  draws: 16
  # [ours] Factor on the number of starting points of each frequency search.
  effort: 1.0

training:
  # [paper] Dimensions of the curves in Figure 1.
  dimensions: [11, 13, 15, 17, 19, 21, 23, 25, 27]
  # [ours] Numbers of hidden layers of the trained networks.
  depths: [1, 4, 16, 64, 256]
  # [ours] The width is the dimension plus this number. The theorems use 4.
  extra_width: 4
  # [ours] `lemma-5.1` trains only the working units of the paper's layout; `dense` trains every
  # weight.
  wiring: lemma-5.1
  # [ours] Initial weights: close to the identity map, or He initialisation.
  initialisation: identity
  # [ours] Peak learning rate of Adam.
  learning_rate: 0.03
  # [ours] Number of Adam steps.
  steps: 12000
  # [ours] Number of points in each step.
  batch: 256
  # [ours] Number of training points.
  points: 524288
  # [ours] Those of `dimensions` that also get several seeds, and dense and shallow baselines.
  baseline_dimensions: [11, 19, 27]
  # [ours] Number of random targets and initialisations in `baseline_dimensions`.
  seeds: 3
  # [ours] Largest depth of the dense baselines.
  dense_depth: 64
  # [ours] Those of `dimensions` that are repeated with each of `lowest_frequencies`.
  frequency_dimensions: [11, 27]
  # [ours] Alternative values of `targets.figure1.lowest`.
  lowest_frequencies: [1.0, 4.0]
  # [ours] Dimensions that get an additional run with deeper networks and more steps.
  long_dimensions: null
  # [ours] Depths of the runs in `long_dimensions`.
  long_depths: [1, 4, 16, 64, 256, 1024, 2048]
  # [ours] Peak learning rate of the runs in `long_dimensions`.
  long_learning_rate: 0.01
  # [ours] Number of Adam steps of the runs in `long_dimensions`.
  long_steps: 100000

fitted:
  # [ours] Dimensions in which networks are built from a fit to samples of Figure 1's target.
  dimensions: [11]
  # [ours] Depths to which each fit is compiled, at width d + 4.
  depths: [1, 4, 16, 64, 256, 1024, 4096]
  # [ours] Number of exact samples in each fit.
  points: 16384
  # [ours] The `effort` of `fit_cosine_sum` in each fit.
  effort: 0.4

learning:
  # [ours] Dimensions of the learning curves.
  dimensions: [2, 8, 27]
  # [ours] Numbers of noisy samples n on each learning curve.
  counts: [128, 512, 2048]
  # [ours] Number of random targets and data sets for each dimension and n.
  draws: 8
  # [ours] Standard deviation of the uniform noise, relative to the target's.
  noise: 0.3
  # [ours] The `effort` of `fit_cosine_sum` in each fit.
  effort: 0.05

planted:
  # [ours] Dimensions in which one cosine is fitted from its exact values.
  dimensions: [2, 4, 8, 27]
  # [ours] Frequencies |ξ|₁ of that cosine.
  radii: [2.0, 4.0, 8.0, 16.0, 32.0, 64.0]
  # [ours] Number of samples n in each fit.
  count: 512
  # [ours] Number of random directions for each dimension and frequency.
  draws: 4
  # [ours] The `effort` of `fit_cosine_sum` in each fit.
  effort: 0.05

width_depth:
  # [ours] Dimension in which `approximate` is measured over width and depth.
  dimension: 11
  # [ours] The widths are the dimension plus these numbers.
  extra_widths: [2, 4, 16, 64, 389]
  # [ours] Depths at each of those widths.
  depths: [1, 4, 16, 64, 256, 1024, 4096]
  # [ours] Networks with more hidden units than this are omitted.
  max_units: 65536

sup_norm:
  # [ours] Dimensions in which the L∞ error is measured and bounded.
  dimensions: [1, 11]
  # [ours] Sample counts m of the paper's networks.
  samples: [64, 1024, 16384]
  # [ours] Depths of our networks.
  depths: [64, 512, 4096]
  # [ours] Number of the paper's random networks for each sample count. The error of each is bounded
  # from above, and for up to 8 also from below.
  draws: 96

second_order:
  # [ours] Dimensions in which the H² error of networks with ReLU² units is measured.
  dimensions: [2, 11]
  # [ours] Sample counts m of those networks.
  samples: [16, 64, 256, 1024]
  # [ours] Number of random networks for each sample count.
  draws: 128

faster_rates:
  # [ours] Dimensions in which the slope of `approximate` is measured against s.
  dimensions: [1, 2, 3, 11]
  # [ours] Smoothness exponents s. Each target has a finite B^s norm, and barely more.
  regularities: [0.0, 1.0, 2.0]
  # [ours] Number of cosines in each target.
  modes: 1024
  # [ours] Depths over which each slope is fitted.
  depths: [64, 256, 1024]
  # [ours] Number of random targets for each dimension and s.
  draws: 4

user_study:
  # [ours] Depths at which networks are constructed for each of `user_targets`.
  depths: [4, 16, 64, 256, 1024, 4096]
  # [ours] Largest of those depths at which a network is also trained.
  trained_depth: 64
  # [ours] Number of Adam steps of each trained network.
  steps: 4000
  # [ours] Number of random networks of the paper's construction at each depth.
  draws: 16

plots:
  # [ours] File formats of the figures. PNG is always written, because the report embeds it.
  formats: ["pdf", "png"]
  # [ours] Resolution of the PNG files, in dots per inch.
  dpi: 160
  # [ours] Width of every figure, in inches.
  width: 7.0
  # [ours] Font size of the figures, in points.
  font_size: 8.0
