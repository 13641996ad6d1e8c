"""What one job computes: parameters and inputs in, a table or arrays out."""
