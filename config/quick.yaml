# The smallest study in which no verdict is undecided. The tests use it.

remark_02:
  kernels: [ntk]
  shifts: [30, 90]
  size: 30
  pool: 30
  patients: 50

proposition_03:
  dims: [3]
  sizes: [12, 50]
  repetitions: 2
  penalties: [0.001, 0.1, 10]
  corners: [2, 8]
  polytopes: 10

proposition_04:
  deviations: [0.2, 1, 3]
  dims: [3]
  sizes: [12, 50, 200]
  noises: [0.1, 1, 10]

lemma_07:
  dims: [3]
  sizes: [50]
  repetitions: 2
  activations: [relu]
  kernels: [ntk]

lemma_09:
  families: [relu]
  exponents: [1, 2, inf]
  distributions: 3
  repetitions: 2

theorem_12:
  unobserved: [3]
  ps: [1.5]
  qs: [1]
  cells: [11, 101]
  network_inputs: 40
  network_atoms: 60
  network_sizes: [6, 15]

theorem_14:
  activations: []
  sizes: [2]
  rs: [1.5, inf]
  epsilons: [0.2]
  network_inputs: 40
  network_atoms: 60
  network_sizes: [15]
  network_epsilons: [0.01, 0.03]

lemma_17:
  sizes: [3, 50]
  exponents: [2, 4]
  shapes: [abs]
  dims: [3, 30]
  repetitions: 2

theorem_18:
  repetitions: 2
  atom_repetitions: 4
  atom_doublings: 6
  dims: [3]
  widths: [50, 300]
  constrained_up_to: 300
  cap_widths: [80, 400]

theorem_19:
  parity_dims: [10, 13, 22]
  sparse_dims: [6, 15]
  fourier_dims: [2, 3]
  separation_exponents: [1.1, 1.2]
  most_samples: 1200
  gain_dims: [8, 10]
  gain_ratios: [2, 16]
  exponents: [1.5, 2]
  scales: [16, 128]
  hard_repetitions: 40
  repetitions: 2
  lemma_sizes: [4, 16]

theorem_20:
  dims: [3]
  inputs: 12
  atoms: 10
  sizes: [1, 2, 4]
  noises: [0.1, 1, 10]
  repetitions: 3

corollary_21:
  dims: [30]
  sizes: [40, 160]
  repetitions: 2
  box_sides: [4]

theorem_22:
  kernels: []
  sizes: [100, 400]
  repetitions: 2
  draws: 2
  relu_dims: [3]

remark_23:
  kernels: []
  draws: 2

corollary_24:
  dims: [30]
  sizes: [40, 160]
  repetitions: 2
  exact_activations: [relu3]
  exact_dims: [2, 1000]
  network_dims: [3, 30]
  network_sizes: [50, 200, 600]

corollary_26:
  activations: [sigmoid]
  exact_activations: [tanh]
  exact_dims: [3, 10, 30, 100]
