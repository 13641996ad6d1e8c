# The smallest study that still decides every claim; the tests use it.

proposition_03:
  dims: [3]
  sizes: [12, 50]
  repetitions: 2
  penalties: [0.001, 0.1, 10]
  corners: [2, 8]
  polytopes: 10

proposition_04:
  deviations: [0.35, 1, 3]
  dims: [3]
  sizes: [12, 50, 200]
  noises: [0.1, 1, 10]

lemma_17:
  sizes: [3, 50]
  exponents: [2, 4]
  shapes: [abs]
  dims: [3, 30]
  repetitions: 2

corollary_21:
  dims: [3]
  sizes: [50, 200]
  repetitions: 2
