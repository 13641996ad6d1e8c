# The smallest study that still decides every claim; the tests use it.
