"""Remark 2: the worst-case error when the test inputs differ from the training inputs."""
