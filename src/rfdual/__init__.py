"""A numerical replication of the duality framework of arXiv:2305.05642v1."""

__version__ = "0.1.0"
