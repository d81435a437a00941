# shellcheck shell=bash
# Build an optimised build/cao-sim
build_program
