# The default study. Another config file changes only the keys that it names.
# README.md in this folder explains every key.
format: 1
seed: 0
memory_limit_mb: 4000
# claims: [corollary_21, corollary_24]   # a selection; without it, every claim runs

proposition_03:
  activations: [relu]
  dims: [3, 10, 30]
  sizes: [12, 50, 200]
  probes: 200
  repetitions: 3
  penalties: [0.0001, 0.001, 0.01, 0.1, 1, 10]
  corners: [2, 3, 4, 8, 16, 32, 64]
  polytopes: 40

proposition_04:
  deviations: [0.2, 0.35, 0.6, 1, 1.7, 3, 6]
  activations: [relu]
  dims: [3, 10, 30]
  sizes: [12, 50, 200, 800]
  noises: [0.1, 0.3, 1, 3, 10]
  probes: 16
  repetitions: 12

lemma_17:
  sizes: [3, 12, 50, 200]
  exponents: [2, 3, 4, 6, 8]
  evaluations: 1500000
  shapes: [abs, relu, tanh]
  dims: [2, 3, 30]
  draws: 128
  repetitions: 3
  spike_exponent: 4
  spike_supports: [1, 10, 100, 1000, 10000, 100000]

corollary_21:
  activations: [relu]
  dims: [3, 30]
  sizes: [50, 200, 800]
  noises: [0.01, 0.1]
  repetitions: 3
