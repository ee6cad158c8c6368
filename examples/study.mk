# What the swept studies share. Each sets SCENARIO and SWEEP, and includes this.

include ../common.mk

REPLICATIONS ?= 60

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
