# A study for a cluster. docs/clusters.md gives its time and memory.
memory_limit_mb: 14000

remark_02:
  kernels: [laplace, matern, ntk, step]
  epsilons: [0, 0.003, 0.01, 0.03, 0.1]
  dim: 5
  shifts: [5, 10, 15, 20, 30, 45, 60, 75, 90, 120, 150, 180]
  size: 500
  pool: 500
  patients: 150

proposition_03:
  activations: [step, relu]
  kernels: [ntk, laplace]
  dims: [3, 5, 10, 30, 100, 300, 1000]
  sizes: [50, 200, 800, 1600]
  probes: 400
  repetitions: 4
  corners: [2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64]
  polytopes: 400

proposition_04:
  deviations: [0.1, 0.14, 0.2, 0.28, 0.4, 0.56, 0.8, 1, 1.25, 1.6, 2, 3, 4, 6, 10]
  activations: [step, relu, gelu]
  kernels: [ntk]
  dims: [3, 30, 300]
  sizes: [12, 50, 200, 800, 3200]
  noises: [0.01, 0.03, 0.1, 0.3, 1, 3, 10]
  probes: 64
  repetitions: 30  # with 10, the confidence intervals leave the check ridge_bound undecided

lemma_07:
  dims: [3, 10, 30, 100, 1000]
  sizes: [50, 200, 800, 1600]
  repetitions: 4
  activations: [step, relu, relu2, relu3, gelu, arctan]
  kernels: [gaussian, laplace, matern, nngp, ntk]
  degrees: [1, 2, 4, 8, 16, 32, 64, 128, 256]

lemma_09:
  families: [gaussian, relu, step]
  inputs: 30
  atoms: 300
  exponents: [1, 1.2, 1.5, 2, 4, inf]
  distributions: 20
  repetitions: 5

theorem_12:
  activations: [step, relu, relu2, tanh, gelu]
  dims: [3, 30]
  sizes: [3, 10, 20]  # above 20, smooth features in d = 3 are numerically linearly dependent
  unobserved: [4]  # with more, some lower and upper bounds do not meet
  repetitions: 2
  ps: [1, 1.2, 1.5, 2, 4, inf]
  qs: [1, 1.5, 2, 4]
  case_3_ps: [1.2, 1.5, 2]
  cells: [11, 31, 101, 301, 1001, 2001]  # with 3001, the lower and upper bounds do not meet
  network_inputs: 1000
  network_atoms: 300  # with 600, the solver stalls near the tolerance of the checks
  network_sizes: [4, 8, 15, 30, 45, 60]

theorem_14:
  activations: [step, relu, relu2, tanh, gelu]
  dims: [3, 30]
  sizes: [2, 4]
  unobserved: [2]  # with more, some lower and upper bounds do not meet
  repetitions: 2
  ps: [1.2, 1.5, 2, 4, inf]
  rs: [1.5, 2, 4, inf]
  epsilons: [0, 0.01, 0.1, 0.4, 0.8]
  inner_qs: [1.5, 2, 4]
  network_inputs: 1000
  network_atoms: 300  # with 600, the solver stalls near the tolerance of the checks
  network_sizes: [30, 60]
  network_epsilons: [0.001, 0.003, 0.01, 0.03, 0.1]

lemma_17:
  sizes: [3, 12, 50, 200, 800]
  exponents: [2, 2.5, 3, 4, 6, 8, 12, 16]
  evaluations: 4000000
  dims: [2, 3, 10, 30, 100, 300, 1000]
  draws: 1024
  repetitions: 4

theorem_18:
  exponents: [1.1, 1.2, 1.35, 1.5, 1.75, 2]
  steep_exponents: [4, 8, inf]
  repetitions: 3
  atom_doublings: 12
  atom_trials: 200
  activations: [relu, relu2]
  dims: [3, 30, 300]
  widths: [50, 200, 800, 1600, 3200, 6400]
  constrained_up_to: 1600
  atom_repetitions: 10
  kernels: [step, ntk, laplace]
  cap_widths: [100, 200, 400, 800, 1600]
  cap_repetitions: 20

theorem_19:
  parity_dims: [10, 13, 16, 20, 25, 40, 60, 80, 100]
  sparse_dims: [6, 12, 18, 30, 48, 72, 100]
  separation_exponents: [1.1, 1.2, 1.35, 1.5]
  separation_repetitions: 12
  gain_dims: [5, 10, 20, 30, 50]
  gain_ratios: [2, 5, 16, 40]
  gain_exponents: [1.1, 1.5]
  gain_repetitions: 12
  exponents: [1.1, 1.2, 1.35, 1.5, 1.75, 2]
  scales: [16, 32, 64, 128, 256, 512, 1024]
  hard_repetitions: 200
  bound_sizes: [1000, 10000, 100000, 1000000, 10000000, 100000000, 1000000000, 10000000000]
  repetitions: 5
  lemma_sizes: [4, 16, 64, 256, 1024]
  lemma_batches: 400

theorem_20:
  dims: [2, 3, 10, 30, 200]
  inputs: 24
  atoms: 22
  sizes: [1, 2, 3, 4, 5, 6, 7, 8]
  draws: 10000
  repetitions: 5

corollary_21:
  activations: [step, relu, relu2]
  kernels: [ntk]
  dims: [3, 10, 100]
  sizes: [200, 800, 1600, 6400]
  noises: [0.001, 0.01, 0.1, 2.0]
  repetitions: 2
  box_sides: [4, 6, 8, 11, 16, 22]

theorem_22:
  activations: [step, relu, gelu, sigmoid]
  kernels: [ntk, laplace, gaussian]
  dims: [3, 10, 100]
  sizes: [200, 800, 1600, 6400]
  repetitions: 2
  draws: 32
  lemma_size: 1600
  relu_dims: [3, 5, 10, 30]

remark_23:
  activations: [step, relu, relu2]
  draws: 32

corollary_24:
  activations: [relu, relu2]
  dims: [3, 10, 100]  # dims, sizes and repetitions match corollary_21, so the two share jobs
  sizes: [200, 800, 1600, 6400]
  noises: [0.001, 0.01, 0.1, 2.0]
  repetitions: 2
  exact_activations: [relu3, step]
  exact_dims: [2, 4, 5, 7, 20, 50, 200, 300, 500, 1000]
  decades: 160
  network_dims: [3, 5, 10, 20, 30, 100]
  network_sizes: [25, 50, 100, 200, 400, 800, 1600, 3200, 6400]
  network_repetitions: 3

corollary_26:
  activations: [arctan, gelu, sigmoid, silu, softplus]
  repetitions: 5
  max_order: 16
