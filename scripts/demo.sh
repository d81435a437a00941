# shellcheck shell=bash
# Build, then run the burst scenario
build_program
build/cao-sim run scenarios/burst.yaml
