"""What checks/csmith and checks/generated are made of; see docs/random-programs.md."""
