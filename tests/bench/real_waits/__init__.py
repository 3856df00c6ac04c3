"""The parts of tests/bench/real-waits."""
