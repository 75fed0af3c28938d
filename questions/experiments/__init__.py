"""What finding out is worth, by García-Carrasco's criterion of quadratic information."""
