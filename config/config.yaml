# The default study. Another config file changes only the keys that it names.
# README.md in this folder explains every key.
format: 1
seed: 0
memory_limit_mb: 4000
runtime_limit_minutes: 1440
# claims: [corollary_21, corollary_24]   # runs only these; by default every claim runs

remark_02:
  kernels: [matern, ntk]
  epsilons: [0, 0.03]
  dim: 3
  radius: 45
  shifts: [15, 30, 45, 60, 90, 135, 180]
  size: 80
  pool: 80
  patients: 140

proposition_03:
  activations: [relu]
  kernels: [ntk]
  dims: [3, 10, 30]
  sizes: [12, 50, 200]
  probes: 200
  repetitions: 4
  penalties: [0.0001, 0.001, 0.01, 0.1, 1, 10]
  corners: [2, 3, 4, 6, 10, 16, 32]
  polytopes: 40

proposition_04:
  deviations: [0.2, 0.35, 0.6, 1, 1.7, 3, 6]
  activations: [relu]
  kernels: [ntk]
  dims: [3, 30]
  sizes: [12, 40, 120, 400]
  noises: [0.1, 0.3, 1, 3, 10]
  probes: 16
  repetitions: 12

lemma_07:
  dims: [3, 30]
  sizes: [50, 200]
  repetitions: 5
  activations: [step, relu, relu2]
  kernels: [laplace, ntk]
  degrees: [2, 4, 8, 16, 32, 64]

lemma_09:
  families: [gaussian, relu]
  inputs: 10
  atoms: 40
  exponents: [1, 1.5, 2, inf]
  distributions: 5
  repetitions: 5

theorem_12:
  activations: [relu]
  dims: [3]
  sizes: [3]
  unobserved: [4]
  repetitions: 1
  ps: [1.5, 2, 4, inf]
  qs: [1, 2]
  case_3_ps: [1.5]
  cells: [11, 31, 101, 301, 1001]
  network_dim: 10
  network_inputs: 200
  network_atoms: 300
  network_sizes: [8, 15, 30, 60]

theorem_14:
  activations: [relu]
  dims: [3]
  sizes: [3]
  unobserved: [1]
  repetitions: 1
  ps: [1.5]
  rs: [1.5, 2, inf]
  epsilons: [0.1, 0.4]
  inner_qs: [3]
  network_dim: 10
  network_inputs: 200
  network_atoms: 300
  network_sizes: [60]
  network_epsilons: [0.003, 0.01, 0.03, 0.1]

lemma_17:
  sizes: [3, 12, 50, 200]
  exponents: [2, 3, 4, 6, 8]
  evaluations: 1000000
  shapes: [abs, relu, tanh]
  dims: [2, 3, 30]
  draws: 128
  repetitions: 3
  spike_exponent: 4
  spike_supports: [1, 10, 100, 1000, 10000, 100000]

theorem_18:
  exponents: [1.2, 1.5, 2]
  steep_exponents: [4, inf]
  delta: 0.1
  repetitions: 3
  atom_doublings: 8
  atom_trials: 50
  activations: [relu]
  dims: [3, 10, 30]
  widths: [12, 50, 200, 400, 800]
  constrained_up_to: 400
  atom_repetitions: 6
  kernels: []
  cap_widths: [100, 200, 400, 800]
  cap_repetitions: 10

theorem_19:
  parity_dims: [10, 13, 16, 25, 40, 60]
  sparse_dims: [6, 12, 18, 30, 48]
  fourier_dims: [2, 3, 4, 5]
  separation_exponents: [1.1, 1.2, 1.5]
  separation_repetitions: 4
  most_samples: 2600
  gain_dims: [5, 10, 20]
  gain_ratios: [2, 4, 16]
  gain_exponents: [1.2]
  gain_repetitions: 8
  exponents: [1.2, 1.5, 2]
  scales: [16, 32, 64, 128, 256]
  hard_repetitions: 32
  bound_sizes: [1000, 100000, 10000000, 1000000000]
  repetitions: 3
  delta: 0.05
  lemma_sizes: [4, 16, 64]
  lemma_batches: 60

theorem_20:
  dims: [3, 10]
  inputs: 16
  atoms: 14
  sizes: [1, 2, 3, 4, 5, 6]
  noises: [0.03, 0.1, 0.3, 1, 3, 10]
  draws: 1000
  repetitions: 3

corollary_21:
  activations: [relu]
  kernels: [ntk]
  dims: [3, 10, 100]
  sizes: [25, 100, 400]
  noises: [0.01, 0.1, 2.0]
  repetitions: 3
  box_sides: [4, 8, 16]

theorem_22:
  activations: [relu, sigmoid]
  kernels: [ntk]
  dims: [3, 30]
  sizes: [50, 200, 800]
  repetitions: 4
  decades: 12
  draws: 4
  noise: 0.15
  delta: 0.05
  lemma_size: 400
  relu_dims: [3, 10]

remark_23:
  activations: [relu]
  kernels: [ntk]
  decades: 12
  draws: 4
  noise: 0.15
  delta: 0.05
  contrast: 0.8

corollary_24:
  activations: [relu]
  dims: [3, 10, 100]
  sizes: [25, 100, 400]
  noises: [0.01, 0.1, 2.0]
  repetitions: 3
  exact_activations: [relu2, relu3]
  exact_dims: [2, 5, 10, 100, 300, 1000]
  curve_dims: [3, 10, 30, 100]
  decades: 80
  network_dims: [3, 10, 30, 100]
  network_sizes: [25, 50, 100, 200, 400, 800, 1600]
  network_repetitions: 2

corollary_26:
  activations: [gelu, sigmoid]
  repetitions: 2
  fit_noise: 0.1
  exact_activations: [arctan, silu, softplus, tanh]
  exact_dims: [3, 5, 7, 10, 14, 20, 30, 50, 100, 200, 300, 500]
  max_order: 12
  delta: 0.05
