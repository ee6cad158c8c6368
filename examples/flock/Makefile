# A flock's collision rate against the radio's delay, with and without ORCA. `make -B TERRAIN=FILE`
# puts the arena in the middle of a real map.

include ../common.mk

REPLICATIONS ?= 16
PLOT          = uavs-stats plot $(1) $< --x delay --by orca --xlabel 'Delay of the radio (s)' -o $@

all: out/collisions.svg out/safe.svg
	@echo && uavs-stats metrics out/study.h5 | grep -Ew 'metric|collisions'
	@echo && uavs-stats success out/study.h5
	@echo && echo "The figures and results are in $(CURDIR)/out."

out/study.h5: flock.xml Makefile
	@mkdir -p out
	uavs-batch $< -n $(REPLICATIONS) $(if $(TERRAIN),--set "terrain.file=$(TERRAIN)") \
	    --sweep orca=0,1 --sweep delay=0s:1.5s:0.25s -o $@ >/dev/null

out/collisions.svg: out/study.h5
	$(call PLOT,sweep) --y collisions --ylabel 'Collisions a minute, among 30 drones'

out/safe.svg: out/study.h5
	$(call PLOT,success) --ylabel 'Share of minutes without a collision'
