# The chance of detecting and stopping an intruding drone, against the layout of the sensor posts and
# against the radio's loss. `make -B TERRAIN=FILE` puts the site in the middle of a real map,
# which must be 2.7 km across.

include ../common.mk

REPLICATIONS ?= 60
BATCH         = uavs-batch $< -n $(REPLICATIONS) $(if $(TERRAIN),--set "terrain.file=$(TERRAIN)")

all: out/detected.svg out/stopped.svg out/radio.svg
	@echo && uavs-stats success out/layout.h5
	@echo && uavs-stats success out/radio.h5
	@echo && echo "The figures and results are in $(CURDIR)/out."

out/layout.h5: site.xml Makefile
	@mkdir -p out
	$(BATCH) --sweep posts=4,9 --sweep spacing=100m:1100m:200m -o $@ >/dev/null

out/radio.h5: site.xml Makefile
	@mkdir -p out
	$(BATCH) --sweep loss=0%,50%,70%,80%,90% -o $@ >/dev/null

out/detected.svg out/stopped.svg: out/%.svg: out/layout.h5
	uavs-stats plot success $< --y $* --x spacing --by posts -o $@ \
	    --xlabel 'Spacing of the grid of posts (m)' --ylabel 'Share of intruders $*'

out/radio.svg: out/radio.h5
	uavs-stats plot success $< -o $@ --xlabel 'Share of packets lost' --ylabel 'Share of intruders'
