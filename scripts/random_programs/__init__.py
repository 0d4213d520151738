"""What check-csmith and check-generated are made of; see docs/random-programs.md."""
