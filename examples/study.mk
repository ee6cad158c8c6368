# What the examples share. Each sets SCENARIO and SWEEP, and includes this. The commands come from
# this checkout's build, or else from PATH.

export PATH := $(or $(UAVS_BUILD),$(CURDIR)/../../build)/bin:$(PATH)
SHELL := /bin/bash
REPLICATIONS ?= 60

.PHONY: all clean
.DELETE_ON_ERROR:

all: out/success.svg out/latency.svg out/tracks.svg
	@echo && uavs-stats latency out/study.h5
	@echo && uavs-stats success out/study.h5
	@echo && echo "The figures and results are in $(CURDIR)/out."

out/study.h5: $(filter-out out,$(wildcard *))
	@mkdir -p out
	uavs-batch $(SCENARIO) -n $(REPLICATIONS) --sweep $(SWEEP) -o $@ >/dev/null

out/flight.h5: $(filter-out out,$(wildcard *))
	@mkdir -p out
	uavs-run $(SCENARIO) --trace -o $@ >/dev/null

out/tracks.svg: out/flight.h5
	uavs-stats plot tracks $< -o $@

out/%.svg: out/study.h5
	uavs-stats plot $* $< -o $@

clean:
	rm -rf out
