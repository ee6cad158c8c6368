# A simulator and a worker in Python, and a controller in C, in lock-step with a run (uavs-nodes(7)).
# How does the worker's delay change the chase?

include ../nodes.mk

REPLICATIONS ?= 5
ADDRESS      := ipc://out/run.sock
NODES        := $(PYTHON) breeze.py $(ADDRESS) & $(PYTHON) planner.py $(ADDRESS) & \
                out/pilot $(ADDRESS) &

.NOTPARALLEL:

all: out/tracks.svg out/study.h5
	@echo && uavs-stats metrics out/study.h5 | grep -E 'metric|distance_m'
	@echo && echo "The figure and results are in $(CURDIR)/out."

out/pilot: pilot.c
	@mkdir -p out
	$(call WITH_UAVS,--cflags --libs) $< -o $@

out/flight.h5: chase.xml aim.json breeze.py planner.py out/pilot
	$(NODES) uavs-run $< --listen $(ADDRESS) --trace -o $@ >/dev/null && wait

out/study.h5: chase.xml aim.json breeze.py planner.py out/pilot
	$(NODES) uavs-batch $< --listen $(ADDRESS) -n $(REPLICATIONS) --sweep lag=0s,1s,3s \
	    -o $@ >/dev/null && wait

out/tracks.svg: out/flight.h5
	uavs-stats plot tracks $< -o $@
